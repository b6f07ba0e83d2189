// Every call and path that only Linux has. The rest of graphad keeps to POSIX.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace graphad {

/// The library or program that this code is linked into, wherever it was moved.
[[nodiscard]] std::filesystem::path own_file();

/// The folder in which each open descriptor goes by its number.
[[nodiscard]] std::filesystem::path descriptors_folder();
[[nodiscard]] std::string path_of_descriptor(int descriptor);

/// Flags with which `open`, given a folder, makes a file there that has no name until its
/// descriptor's path is linked to one. 0 if there are none; a file system may also refuse them.
[[nodiscard]] int unnamed_file_flags();
/// The descriptor of an empty file in memory, or -1.
[[nodiscard]] int open_memory_file();

/// Takes a shared lock that lasts until the descriptor is closed. True if another descriptor, of
/// any process, holds one too.
[[nodiscard]] bool join_lock_on_byte(int descriptor, std::size_t byte);

constexpr std::size_t huge_page = std::size_t(1) << 21;
/// Only a hint. The start and size are multiples of `huge_page`.
void advise_huge_pages(void* start, std::size_t bytes);

/// In processors: the tightest quota of this process's control group and those above it, in
/// version 2 or 1. Infinite if there is none.
[[nodiscard]] double processor_quota(const std::filesystem::path& root = "/");

}  // namespace graphad
