#include "formats/read/numbers.hpp"

#include <fmt/core.h>

#include <charconv>

namespace graphad {
namespace {

constexpr std::array<std::string_view, 21> currency_signs{
    "US$", "CA$", "AU$", "HK$", "NZ$", "R$", "A$", "C$", "$", "€", "£",
    "¥",   "₹",   "₽",   "₩",   "₺",   "₪",  "₦",  "₿",  "Ξ", "zł"};
constexpr std::string_view currency_codes =
    "USD EUR GBP JPY CHF CAD AUD NZD CNY HKD SGD INR RUB KRW TRY BRL MXN ZAR SEK NOK DKK PLN CZK "
    "HUF RON ILS AED SAR NGN KES IDR THB PHP UAH BTC ETH BNB";

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trimmed(text.substr(prefix.size()));
  return true;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text = trimmed(text.substr(0, text.size() - suffix.size()));
  return true;
}

std::string_view take_currency(std::string_view& text) {
  if (text.empty() || (is_digit(text.front()) && is_digit(text.back()))) return {};
  for (const auto sign : currency_signs) {
    if (take_prefix(text, sign) || take_suffix(text, sign)) return sign;
  }
  if (text.size() <= 3) return {};
  // A code in front needs a space after it: CAD001 is more likely a name.
  const auto front = text.substr(0, 3);
  const auto back = text.substr(text.size() - 3);
  if (!is_digit(text[3]) && is_in(currency_codes, front) && take_prefix(text, front)) return front;
  return is_in(currency_codes, back) && take_suffix(text, back) ? back : std::string_view{};
}

bool take_minus(std::string_view& text) {
  if (text.starts_with('(') && take_suffix(text, ")")) return take_prefix(text, "(");
  return take_prefix(text, "-") || take_prefix(text, "−") || take_suffix(text, "-");
}

/// Takes CR or DR from the end, and returns whether it was DR.
bool take_debit_mark(std::string_view& text) {
  if (text.size() < 3 || (text.back() | 0x20) != 'r') return false;
  const auto mark = text.substr(text.size() - 2);
  const char before = text[text.size() - 3];
  // 12CR may be a code, and IDR is a currency.
  const bool set_off =
      before == ' ' || (is_digit(before) && text.find_first_of(".,") != std::string_view::npos);
  if (!set_off || !is_in("cr dr", lower_case(mark))) return false;
  take_suffix(text, mark);
  return lower_case(mark) == "dr";
}

/// Of the thousands mark that starts `text`, or 0.
std::size_t thousands_mark_length(std::string_view text, char decimal) {
  if (text[0] == (decimal == '.' ? ',' : '.')) return 1;
  for (const std::string_view mark : {" ", "'", "’", "\u00A0", "\u202F", "\u2009"}) {
    if (text.starts_with(mark)) return mark.size();
  }
  return 0;
}

/// Groups have three digits, or two before the last as in India, and the first has no leading 0.
double parse_grouped(std::string_view text, char decimal) {
  std::string plain;
  std::string_view first_mark;
  std::size_t group = 0;
  while (!text.empty()) {
    if (is_digit(text[0])) {
      plain += text[0];
      text.remove_prefix(1);
      ++group;
      continue;
    }
    const auto mark = text.substr(0, thousands_mark_length(text, decimal));
    if (mark.empty()) break;
    const bool fits = first_mark.empty()
                          ? group >= 1 && group <= 3 && plain[0] != '0'
                          : mark == first_mark && (group == 3 || (group == 2 && mark == ","));
    if (!fits) return no_number;
    first_mark = mark;
    text.remove_prefix(mark.size());
    group = 0;
  }
  if (!first_mark.empty() && group != 3) return no_number;
  if (text.starts_with('-') || text.find(decimal == '.' ? ',' : '.') != std::string_view::npos) {
    return no_number;
  }
  for (const char c : text) plain += c == decimal ? '.' : c;
  return parse_plain_number(plain);
}

}  // namespace

double parse_plain_number(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || (!is_digit(text[0]) && text[0] != '.')) return no_number;
  // Without its exponent, hexadecimal is an address or a hash.
  const bool hexadecimal = text.starts_with("0x") && text.find('p') != std::string_view::npos;
  if (hexadecimal) text.remove_prefix(2);
  double number = 0;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const auto [stop, error] = std::from_chars(
      begin, end, number, hexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (error != std::errc{} || stop != end || !std::isfinite(number)) return no_number;
  return negative ? -number : number;
}

WrittenNumber parse_written_number(std::string_view text) {
  constexpr std::size_t longest = 400;
  if (text.size() > longest || std::ranges::none_of(text, is_digit)) return {};
  bool negative = take_debit_mark(text) || take_minus(text);
  const bool positive = !negative && take_prefix(text, "+");
  const auto currency = take_currency(text);
  negative = negative || (!positive && take_minus(text));
  if (!negative && !positive) take_prefix(text, "+");
  const double divisor = (negative ? -1 : 1) * (take_suffix(text, "%") ? 100.0 : 1.0);
  return {{parse_grouped(text, '.') / divisor, parse_grouped(text, ',') / divisor}, currency};
}

double any_number(std::string_view text) {
  if (const double plain = parse_plain_number(text); !std::isnan(plain)) return plain;
  return parse_written_number(text).reading.either();
}

bool is_number(std::string_view text) { return !std::isnan(any_number(text)); }

bool is_currency_code(std::string_view text) {
  static const auto codes = lower_case(currency_codes);
  return is_in(codes, lower_case(text));
}

double NumberReader::read_slowly(std::string_view text, Place place) {
  if (mark_.choice() == DecimalMark::point || text.find('.') == std::string_view::npos) {
    const double number = parse_plain_number(text);
    if (plain_ || !std::isnan(number)) return number;
  }
  const auto written = parse_written_number(text);
  currency_ = written.currency;
  return mark_.choose(written.reading, text, place);
}

std::string NumberReader::fault(std::string_view text) const {
  if (!is_number(text)) return "is not a number";
  if (plain_) return "is not a plain number (to read it, pass --decimal comma or --decimal point)";
  return fmt::format("does not fit the decimal {} of the other numbers (see --decimal)",
                     mark_.choice() == DecimalMark::point ? "point" : "comma");
}

void NumberReader::finish(std::span<double> values, char separator, const InputFile& file) {
  if (mark_.undecided()) {
    const auto& [text, line] = mark_.doubted;
    const bool has_comma = text.find(',') != std::string::npos;
    // Semicolons are the separator of places that write a decimal comma.
    if (separator == ';' || (has_comma && separator != ',')) {
      file.refuse("ambiguous_number", line,
                  fmt::format("the mark in {} could be for decimals or for thousands, and no other "
                              "number tells; pass --decimal point or --decimal comma",
                              in_quotes(text)));
    }
    if (has_comma) {
      file.warn("thousands_assumed",
                fmt::format("took the comma in {} to mark thousands; if it marks decimals, pass "
                            "--decimal comma",
                            in_quotes(text)));
    }
    mark_.settle(DecimalMark::point);
  }
  mark_.correct(values);
}

}  // namespace graphad
