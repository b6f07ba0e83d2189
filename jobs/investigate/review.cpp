// The commands `review` and `alerts`, which need only the store.
#include "formats/store/store.hpp"
#include "jobs/investigate/casework.hpp"
#include "jobs/investigate/commands.hpp"
#include "jobs/outputs.hpp"

namespace graphad {
namespace {

/// A table with a row for each item, which owns them.
template <class Item>
class ItemTable {
 public:
  explicit ItemTable(std::vector<Item> items)
      : items_(std::make_shared<const std::vector<Item>>(std::move(items))),
        table_{std::ssize(*items_), {}, items_} {}

  template <class Cell>
  ItemTable& text(std::string name, Cell cell) {
    table_.add_text(std::move(name), [cell, items = items_.get()](Index row) {
      return std::string(std::invoke(cell, (*items)[row]));
    });
    return *this;
  }
  template <class Cell>
  ItemTable& number(std::string name, Cell cell, OutputTable::Type type) {
    table_.add_number(
        std::move(name),
        [cell, items = items_.get()](Index row) {
          return double(std::invoke(cell, (*items)[row]));
        },
        type);
    return *this;
  }
  [[nodiscard]] const OutputTable& table() const { return table_; }

 private:
  std::shared_ptr<const std::vector<Item>> items_;
  OutputTable table_;
};

OutputTable alerts_table(std::vector<store::Alert> alerts) {
  using store::Alert;
  using enum OutputTable::Type;
  return ItemTable(std::move(alerts))
      .text("id", [](const Alert& alert) { return alert.latest.id; })
      .number(
          "score", [](const Alert& alert) { return alert.latest.score; }, number)
      .number(
          "rank", [](const Alert& alert) { return alert.latest.rank; }, integer)
      .text("alert", [](const Alert& alert) { return store::alert_name(alert.number); })
      .text("case_id", [](const Alert& alert) { return store::case_name(alert.case_number); })
      .text("alert_status", &Alert::status)
      .number("raised", &Alert::raised, time)
      .number(
          "stake", [](const Alert& alert) { return alert.latest.stake; }, number)
      .text("verdict", &Alert::verdict)
      .text("reviewer", &Alert::reviewer)
      .number("reviewed", &Alert::reviewed, time)
      .text("note", &Alert::note)
      .text("reason", [](const Alert& alert) { return alert.latest.reason; })
      .table();
}

OutputTable log_table(std::vector<store::Event> events) {
  using store::Event;
  using enum OutputTable::Type;
  return ItemTable(std::move(events))
      .number("number", &Event::number, integer)
      .number("time", &Event::time, time)
      .text("event", &Event::event)
      .text("id", &Event::id)
      .text("alert", [](const Event& event) { return store::alert_name(event.alert); })
      .text("case_id", [](const Event& event) { return store::case_name(event.case_number); })
      .number("run", &Event::run, integer)
      .text("verdict", &Event::verdict)
      .text("reviewer", &Event::reviewer)
      .text("note", &Event::note)
      .number("rank", &Event::rank, integer)
      .number("score", &Event::score, number)
      .text("reason", &Event::reason)
      .text("evidence", &Event::evidence)
      .table();
}

store::Store store_of(const Config& config) {
  return {config.paths("store").front(), store::Store::Mode::existing};
}

}  // namespace

Findings review(const Request& request) {
  auto store = store_of(Config::of(Json::object(), {}, "", request.arguments));
  const store::Review given{request.text("verdict"), request.text("note"), reviewer_of(request)};
  auto table = alerts_table(store.review(request.text("id"), given));
  std::erase_if(table.columns, [](const auto& column) {
    return column.type != OutputTable::Type::text || column.name == "reason";
  });
  return {.table = std::move(table)};
}

Findings list_alerts(const Request& request) {
  const auto config = Config::of(Json::object(), {}, "", request.arguments);
  const auto store = store_of(config);
  Outputs outputs(config);
  Monitor monitor(request.context);
  Findings findings{.table = request.flag("log") ? log_table(store.log())
                                                 : alerts_table(store.alerts())};
  outputs.write(findings, monitor);
  return findings;
}

}  // namespace graphad
