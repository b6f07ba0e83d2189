#include "formats/store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cmath>

namespace graphad::store {
namespace {

/// A run holds the lock for well under a second.
constexpr int seconds_to_wait_for_lock = 5;

struct Binder {
  sqlite3_stmt* statement;
  int place;

  int operator()(Index value) const { return sqlite3_bind_int64(statement, place, value); }
  int operator()(double value) const { return sqlite3_bind_double(statement, place, value); }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, place, text.empty() ? "" : text.data(), text.size(),
                               SQLITE_TRANSIENT, SQLITE_UTF8);
  }
  int operator()(std::span<const std::byte> bytes) const {
    return sqlite3_bind_blob64(statement, place, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
  }
};

}  // namespace

Database::Database(std::filesystem::path path, bool create)
    : path_(std::move(path)), connection_(nullptr, sqlite3_close_v2) {
  // An absolute path cannot be taken for one of SQLite's special names.
  const auto name = path_.empty() ? ":memory:" : std::filesystem::absolute(path_).string();
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(
      name.c_str(), &opened, SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
  connection_.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, 1000 * seconds_to_wait_for_lock);
}

std::string Database::header() const {
  // Through SQLite's own descriptor: closing another would drop this process's locks on the file.
  sqlite3_file* file = nullptr;
  check(sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER,
                             static_cast<void*>(&file)));
  if (file->pMethods == nullptr) return {};
  // SQLite gives the size of a file of one byte as 0.
  std::error_code fault;
  const auto size = std::filesystem::file_size(path_, fault);
  if (fault) check(SQLITE_CANTOPEN);
  std::string bytes(std::min<std::uintmax_t>(size, 100), '\0');
  if (size > 0) check(file->pMethods->xRead(file, bytes.data(), int(bytes.size()), 0));
  return bytes;
}

Database::Cursor Database::query(const char* sql, Parameters parameters) const {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
  Cursor cursor(*this, statement);
  int place = 0;
  for (const auto& parameter : parameters) check(std::visit(Binder{statement, ++place}, parameter));
  return cursor;
}

Index Database::integer(const char* sql, Parameters parameters) const {
  auto rows = query(sql, parameters);
  return rows.next() ? rows.integer(0) : 0;
}

Index Database::change(const char* sql, Parameters parameters) {
  query(sql, parameters).next();
  return sqlite3_last_insert_rowid(connection_.get());
}

void Database::run_script(const char* sql) {
  check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

void Database::refuse(const char* code, std::string_view fault) const {
  throw Error(code, fmt::format("{}: {}", path_.string(), fault));
}

void Database::refuse_damaged(std::string_view detail) const {
  refuse("store_damaged", fmt::format("the store is damaged ({}), and was left as it is; restore "
                                      "it from a backup",
                                      detail));
}

void Database::check(int status) const {
  switch (status & 0xff) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
      return;
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      refuse("store_locked",
             fmt::format("the store is locked by another program, still after {} seconds, and "
                         "nothing was saved; close that program and try again",
                         seconds_to_wait_for_lock));
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR:  // Our statements fail in this way only if a table is not as we made it.
      refuse_damaged(sqlite3_errmsg(connection_.get()));
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
    case SQLITE_READONLY:
      refuse("store_unwritable",
             "cannot write a store here; it must be a file that you may write, in a folder that "
             "exists and that you may write");
    default:
      throw Error("store_failed",
                  fmt::format("{}: {}; nothing was saved", path_.string(), sqlite3_errstr(status)),
                  Error::Kind::failure);
  }
}

Database::Cursor::Cursor(const Database& database, sqlite3_stmt* statement)
    : database_(database), statement_(statement, sqlite3_finalize) {}

bool Database::Cursor::next() {
  const int status = sqlite3_step(statement_.get());
  database_.check(status);
  return status == SQLITE_ROW;
}

Index Database::Cursor::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double Database::Cursor::number(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL
             ? NAN
             : sqlite3_column_double(statement_.get(), column);
}

std::string Database::Cursor::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  if (bytes == nullptr) return {};
  return {bytes, std::size_t(sqlite3_column_bytes(statement_.get(), column))};
}

Database::Transaction::Transaction(Database& database) : database_(database) {
  database_.run_script("BEGIN IMMEDIATE");
}

Database::Transaction::~Transaction() {
  auto* connection = database_.connection_.get();
  if (sqlite3_get_autocommit(connection) == 0)
    sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::Transaction::commit() { database_.run_script("COMMIT"); }

}  // namespace graphad::store
