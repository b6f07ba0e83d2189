#include "jobs/input/keys.hpp"

#include <fmt/core.h>

#include <utility>

#include "formats/read/text.hpp"

namespace graphad {
namespace {

void add_named_column(Holdings& holdings, const KeySource& source, const EdgeList& edges,
                      std::span<const CodedColumn> of_table) {
  const auto in_table = std::ranges::find(of_table, source.column, &CodedColumn::name);
  if (in_table != of_table.end()) return holdings.add_column(*in_table);
  for (const auto& column : edges.columns) {
    if (lower_case(column.name) == lower_case(source.column))
      return holdings.add_column(column.categories, edges);
  }
  throw Error(
      "no_such_column",
      fmt::format("{}: no file or column is called {}; give a file of id and key, or a column of "
                  "the table or the payments that has no other role",
                  source.flag, in_quotes(source.column)));
}

}  // namespace

AccountKeys::AccountKeys(InputOptions& options) {
  sources_.reserve(options.links.size() + 1);
  for (const auto& link : options.links) sources_.push_back(KeySource::of_link(link));
  if (!options.owner.empty()) sources_.push_back(KeySource::of_owner(options.owner));
  if (options.rank_owners && options.owner.empty()) {
    throw Error("bad_arguments",
                "--rank owners: who owns each account? Give --owner FILE or --owner COLUMN");
  }
  for (const auto& source : sources_) {
    if (options.graph_paths.empty()) {
      throw Error("bad_arguments", source.flag + ": needs a graph of transactions as input");
    }
    if (source.column.empty()) continue;
    for (auto* names :
         {&options.table.key_columns, &options.graph.keep, &options.graph.categories}) {
      names->push_back(source.column);
    }
  }
}

void AccountKeys::read(const ReadFile& read_file, const IdTable& accounts, EdgeList& edges,
                       std::span<const CodedColumn> of_table) {
  for (const auto& source : sources_) {
    Holdings of_owners{source.kind};
    auto* holdings = &of_owners;
    if (source.is_link()) {
      const auto same = std::ranges::find(links_, source.kind, &Holdings::kind);
      holdings = same == links_.end() ? &links_.emplace_back(source.kind) : &*same;
    }
    if (source.path.empty()) {
      add_named_column(*holdings, source, edges, of_table);
    } else {
      read_file(source.path,
                [&](InputFile& file) { holdings->read(file, accounts, edges, source.is_link()); });
    }
    if (!source.is_link()) owners_.emplace(std::move(of_owners), accounts.size());
  }
  for (const auto& source : sources_) {
    std::erase_if(edges.columns, [&](const TableColumn& column) {
      return lower_case(column.name) == lower_case(source.column);
    });
  }
}

OtherIds AccountKeys::merge_owners(IdTable& ids, EdgeList& edges, std::span<TableColumn> table,
                                   LabelTexts& labels, Monitor& monitor) {
  auto row_of = owners_.value().merge(edges, ids, monitor);
  owners_.reset();
  for (auto& column : table) merge_rows(column, row_of, edges.ids.size());
  merge_rows(labels, ids, row_of, monitor);
  for (auto& link : links_) {
    for (auto& account : link.account) account = row_of[account];
  }
  return {std::exchange(ids, std::move(edges.ids)), std::move(row_of)};
}

void AccountKeys::move_to(Dataset& dataset) {
  for (auto& link : links_) {
    const auto kind = link.kind;
    dataset.set(kind, std::move(link).release(dataset.rows));
  }
  if (owners_) dataset.set("owners", owners_->value(dataset.rows));
}

}  // namespace graphad
