// SQLite behind owning types. Values are always bound, so users' text never becomes SQL.
#pragma once

#include <filesystem>
#include <graphad/arrays.hpp>
#include <memory>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace graphad::store {

/// Every failure throws Error, in words that name the file and the remedy.
class Database {
 public:
  /// NaN is NULL.
  using Parameter = std::variant<Index, double, std::string_view, std::span<const std::byte>>;
  using Parameters = std::initializer_list<Parameter>;

  /// The rows of one statement. NULL reads as 0, NaN or empty.
  class Cursor {
   public:
    bool next();
    [[nodiscard]] Index integer(int column) const;
    [[nodiscard]] double number(int column) const;
    /// Also the bytes of a blob.
    [[nodiscard]] std::string text(int column) const;

   private:
    friend Database;
    Cursor(const Database& database, sqlite3_stmt* statement);
    const Database& database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  };

  /// Takes the lock for writing at once, and undoes everything unless it is committed.
  class Transaction {
   public:
    explicit Transaction(Database& database);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();
    /// Returns once the change is on the disk.
    void commit();

   private:
    Database& database_;
  };

  /// Reads and writes nothing yet. An empty path gives a database in memory.
  Database(std::filesystem::path path, bool create);

  /// The file's first 100 bytes, or all of a shorter one, read without SQLite's acting on them.
  [[nodiscard]] std::string header() const;

  [[nodiscard]] Cursor query(const char* sql, Parameters parameters = {}) const;
  /// The first cell of a query; 0 if it has none.
  [[nodiscard]] Index integer(const char* sql, Parameters parameters = {}) const;
  /// Returns the key of the last row that was inserted.
  Index change(const char* sql, Parameters parameters = {});
  void run_script(const char* sql);

  [[noreturn]] void refuse(const char* code, std::string_view fault) const;
  [[noreturn]] void refuse_damaged(std::string_view detail) const;

 private:
  void check(int status) const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace graphad::store
