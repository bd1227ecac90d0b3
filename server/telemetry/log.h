// Structured logs: one line an entry, on standard error.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace posewire {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError };

// A JSON object, or `key=value` pairs.
enum class LogFormat : uint8_t { kJson, kText };

using LogFields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// Call it before any other thread logs. Default: info and above, as JSON. From then on, unless
// standard error is a file, entries go through a queue, so a reader that stops holds nobody up.
void ConfigureLogs(LogLevel least, LogFormat format);

// `message` is a fixed phrase; whatever varies goes in `fields`. Thread-safe.
void Log(LogLevel level, std::string_view message, LogFields fields = {});

// Gives the queue a second to empty. False if its reader is stuck, when exit() would be too.
bool FlushLogs();

// How many entries a full queue has lost, the oldest first.
uint64_t DroppedLogEntries();

// An entry's message and fields. Values are escaped, so no user's name can forge a line or a field.
std::string FormatLogFields(LogFormat format, std::string_view message, LogFields fields);

}  // namespace posewire
