# Written by `./dev reference` from jobs/options.json. Do not edit.
"""The keywords of each call, for editors and mypy."""

# fmt: off
from typing import Any, Literal, TypedDict

from graphad._calls import Count, FilePath, Flag, Progress, Text, Texts


class Detect(TypedDict, total=False):
    graph: Any
    table: Any
    graphs: Any
    labels: Any
    trusted: Any
    label_column: Texts
    positive: Text
    source: Texts
    target: Texts
    amount: Texts
    time: Texts
    count: Texts
    currency: Texts
    edge_id: Texts
    side: Texts
    outside: Texts
    directed: Flag
    undirected: Flag
    since: Text
    until: Text
    where: Texts
    ignore: Any
    rates: Any
    id: Texts
    drop: Texts
    keep: Texts
    category: Texts
    link: Any
    owner: Any
    separator: Text
    header: Literal["auto", "yes", "no"] | None
    decimal: Literal["auto", "point", "comma"] | None
    date_order: Literal["auto", "day-first", "month-first", "year-first"] | None
    time_format: Text
    schema: Any
    encoding: Text
    skip_invalid: Flag
    rank: Literal["accounts", "payments", "owners"] | None
    rules: Any
    watch: Any
    only: Any
    output: Texts
    top: Count
    report: FilePath | None
    truth: Any
    patterns: FilePath | None
    summary: FilePath | None
    keep_value: Texts
    preset: Text
    method: Any
    window: Text
    set: Any
    seed: Count
    print_config: Flag
    registry: Any
    plugin: Any
    threads: Count
    add: Any
    progress: Progress


class Audit(TypedDict, total=False):
    graph: Any
    table: Any
    graphs: Any
    labels: Any
    trusted: Any
    label_column: Texts
    positive: Text
    source: Texts
    target: Texts
    amount: Texts
    time: Texts
    count: Texts
    currency: Texts
    edge_id: Texts
    side: Texts
    outside: Texts
    directed: Flag
    undirected: Flag
    since: Text
    until: Text
    where: Texts
    ignore: Any
    rates: Any
    id: Texts
    drop: Texts
    keep: Texts
    category: Texts
    link: Any
    owner: Any
    separator: Text
    header: Literal["auto", "yes", "no"] | None
    decimal: Literal["auto", "point", "comma"] | None
    date_order: Literal["auto", "day-first", "month-first", "year-first"] | None
    time_format: Text
    schema: Any
    encoding: Text
    skip_invalid: Flag
    output: Texts
    top: Count
    report: FilePath | None
    truth: Any
    patterns: FilePath | None
    summary: FilePath | None
    keep_value: Texts
    preset: Text
    method: Any
    window: Text
    set: Any
    seed: Count
    print_config: Flag
    registry: Any
    plugin: Any
    threads: Count
    add: Any
    progress: Progress


class Run(TypedDict, total=False):
    table: Any
    graphs: Any
    labels: Any
    trusted: Any
    label_column: Texts
    positive: Text
    source: Texts
    target: Texts
    amount: Texts
    time: Texts
    count: Texts
    currency: Texts
    edge_id: Texts
    side: Texts
    outside: Texts
    directed: Flag
    undirected: Flag
    since: Text
    until: Text
    where: Texts
    ignore: Any
    rates: Any
    id: Texts
    drop: Texts
    keep: Texts
    category: Texts
    link: Any
    owner: Any
    separator: Text
    header: Literal["auto", "yes", "no"] | None
    decimal: Literal["auto", "point", "comma"] | None
    date_order: Literal["auto", "day-first", "month-first", "year-first"] | None
    time_format: Text
    schema: Any
    encoding: Text
    skip_invalid: Flag
    rank: Literal["accounts", "payments", "owners"] | None
    rules: Any
    watch: Any
    only: Any
    output: Texts
    top: Count
    report: FilePath | None
    truth: Any
    patterns: FilePath | None
    summary: FilePath | None
    keep_value: Texts
    set: Any
    seed: Count
    print_config: Flag
    registry: Any
    plugin: Any
    threads: Count
    graph: Any
    progress: Progress


class Fit(TypedDict, total=False):
    graph: Any
    table: Any
    graphs: Any
    labels: Any
    trusted: Any
    label_column: Texts
    positive: Text
    source: Texts
    target: Texts
    amount: Texts
    time: Texts
    count: Texts
    currency: Texts
    edge_id: Texts
    side: Texts
    outside: Texts
    directed: Flag
    undirected: Flag
    since: Text
    until: Text
    where: Texts
    ignore: Any
    rates: Any
    id: Texts
    drop: Texts
    keep: Texts
    category: Texts
    link: Any
    owner: Any
    separator: Text
    header: Literal["auto", "yes", "no"] | None
    decimal: Literal["auto", "point", "comma"] | None
    date_order: Literal["auto", "day-first", "month-first", "year-first"] | None
    time_format: Text
    schema: Any
    encoding: Text
    skip_invalid: Flag
    rank: Literal["accounts", "payments", "owners"] | None
    rules: Any
    watch: Any
    only: Any
    output: Texts
    top: Count
    report: FilePath | None
    truth: Any
    patterns: FilePath | None
    summary: FilePath | None
    keep_value: Texts
    preset: Text
    method: Any
    window: Text
    set: Any
    seed: Count
    registry: Any
    plugin: Any
    threads: Count
    add: Any
    progress: Progress


class Score(TypedDict, total=False):
    graph: Any
    table: Any
    graphs: Any
    labels: Any
    trusted: Any
    label_column: Texts
    positive: Text
    source: Texts
    target: Texts
    amount: Texts
    time: Texts
    count: Texts
    currency: Texts
    edge_id: Texts
    side: Texts
    outside: Texts
    directed: Flag
    undirected: Flag
    since: Text
    until: Text
    where: Texts
    ignore: Any
    rates: Any
    id: Texts
    drop: Texts
    keep: Texts
    category: Texts
    link: Any
    owner: Any
    separator: Text
    header: Literal["auto", "yes", "no"] | None
    decimal: Literal["auto", "point", "comma"] | None
    date_order: Literal["auto", "day-first", "month-first", "year-first"] | None
    time_format: Text
    schema: Any
    encoding: Text
    skip_invalid: Flag
    rank: Literal["accounts", "payments", "owners"] | None
    rules: Any
    watch: Any
    only: Any
    output: Texts
    top: Count
    report: FilePath | None
    truth: Any
    patterns: FilePath | None
    summary: FilePath | None
    keep_value: Texts
    threads: Count
    progress: Progress


class Stream(TypedDict, total=False):
    model: Any
    method: Any
    set: Any
    seed: Count
    window: Text
    threshold: Text
    every: Count
    checkpoint: Text
    checkpoint_every: Count
    resume: Flag
    rank: Literal["accounts", "payments", "owners"] | None
    label_column: Texts
    positive: Text
    source: Texts
    target: Texts
    amount: Texts
    time: Texts
    count: Texts
    currency: Texts
    edge_id: Texts
    side: Texts
    outside: Texts
    where: Texts
    ignore: Any
    rates: Any
    id: Texts
    drop: Texts
    separator: Text
    header: Literal["auto", "yes", "no"] | None
    decimal: Literal["auto", "point", "comma"] | None
    date_order: Literal["auto", "day-first", "month-first", "year-first"] | None
    time_format: Text
    schema: Any
    encoding: Text
    skip_invalid: Flag
    registry: Any
    plugin: Any
    threads: Count
    progress: Progress


class Inspect(TypedDict, total=False):
    graph: Any
    table: Any
    graphs: Any
    labels: Any
    trusted: Any
    label_column: Texts
    positive: Text
    source: Texts
    target: Texts
    amount: Texts
    time: Texts
    count: Texts
    currency: Texts
    edge_id: Texts
    side: Texts
    outside: Texts
    directed: Flag
    undirected: Flag
    since: Text
    until: Text
    where: Texts
    ignore: Any
    rates: Any
    id: Texts
    drop: Texts
    keep: Texts
    category: Texts
    link: Any
    owner: Any
    separator: Text
    header: Literal["auto", "yes", "no"] | None
    decimal: Literal["auto", "point", "comma"] | None
    date_order: Literal["auto", "day-first", "month-first", "year-first"] | None
    time_format: Text
    schema: Any
    encoding: Text
    skip_invalid: Flag
    rank: Literal["accounts", "payments", "owners"] | None
    rules: Any
    watch: Any
    only: Any
    threads: Count
    progress: Progress


class Evaluate(TypedDict, total=False):
    scores: Text
    truth: Text
    positive: Text
    top: Count
    progress: Progress
