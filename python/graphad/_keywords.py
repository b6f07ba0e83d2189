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
    column_order: Literal["auto", "file", "name"] | None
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
    label_delay: Text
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
    store: Any
    memory: Text
    work_dir: Text
    buckets: Count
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
    column_order: Literal["auto", "file", "name"] | None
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
    label_delay: Text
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
    column_order: Literal["auto", "file", "name"] | None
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
    label_delay: Text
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
    store: Any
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
    column_order: Literal["auto", "file", "name"] | None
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
    label_delay: Text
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
    memory: Text
    work_dir: Text
    buckets: Count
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
    column_order: Literal["auto", "file", "name"] | None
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
    label_delay: Text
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
    store: Any
    threads: Count
    memory: Text
    work_dir: Text
    buckets: Count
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
    label_delay: Text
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
    column_order: Literal["auto", "file", "name"] | None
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


class Backtest(TypedDict, total=False):
    graph: Any
    table: Any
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
    column_order: Literal["auto", "file", "name"] | None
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
    label_delay: Text
    rules: Any
    watch: Any
    only: Any
    from_: Text
    refit: Text
    budget: Count
    output: Texts
    top: Count
    report: FilePath | None
    summary: FilePath | None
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


class Explain(TypedDict, total=False):
    account: Text
    store: Any
    report: FilePath | None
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
    column_order: Literal["auto", "file", "name"] | None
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
    label_delay: Text
    rules: Any
    watch: Any
    only: Any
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


class Trace(TypedDict, total=False):
    account: Text
    back: Flag
    to: Text
    hops: Count
    window: Text
    output: Texts
    graph: Any
    source: Texts
    target: Texts
    amount: Texts
    time: Texts
    count: Texts
    currency: Texts
    edge_id: Texts
    side: Texts
    outside: Texts
    since: Text
    until: Text
    where: Texts
    ignore: Any
    rates: Any
    separator: Text
    header: Literal["auto", "yes", "no"] | None
    decimal: Literal["auto", "point", "comma"] | None
    date_order: Literal["auto", "day-first", "month-first", "year-first"] | None
    time_format: Text
    schema: Any
    encoding: Text
    skip_invalid: Flag
    threads: Count
    progress: Progress


class Serve(TypedDict, total=False):
    port: Count
    top: Count
    reviewer: Text
    store: Any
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
    column_order: Literal["auto", "file", "name"] | None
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
    label_delay: Text
    rules: Any
    watch: Any
    only: Any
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


class Review(TypedDict, total=False):
    verdict: Text
    note: Text
    store: Any
    reviewer: Text
    progress: Progress


class Alerts(TypedDict, total=False):
    store: Any
    log: Flag
    output: Texts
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
    column_order: Literal["auto", "file", "name"] | None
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
    label_delay: Text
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
    rank: Literal["accounts", "payments", "owners"] | None
    progress: Progress
