// Every reason for which something can fail. Each list calls X(enumerator, text, status code).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// Those that a call of the API can give. A test holds the table in docs/api.md to this list.
#define POSEWIRE_API_REASONS(X)                                         \
  X(kInvalidField, "INVALID_FIELD", kInvalidArgument)                   \
  X(kUnknownName, "UNKNOWN_NAME", kInvalidArgument)                     \
  X(kInvalidGraph, "INVALID_GRAPH", kInvalidArgument)                   \
  X(kUnknownField, "UNKNOWN_FIELD", kInvalidArgument)                   \
  X(kMalformedMessage, "MALFORMED_MESSAGE", kInvalidArgument)           \
  X(kUploadCutOff, "UPLOAD_CUT_OFF", kInvalidArgument)                  \
  X(kWrongFileKind, "WRONG_FILE_KIND", kInvalidArgument)                \
  X(kInvalidSnapshot, "INVALID_SNAPSHOT", kInvalidArgument)             \
  X(kBadCredentials, "BAD_CREDENTIALS", kInvalidArgument)               \
  X(kRigNotFound, "RIG_NOT_FOUND", kNotFound)                           \
  X(kGraphNotFound, "GRAPH_NOT_FOUND", kNotFound)                       \
  X(kSessionNotFound, "SESSION_NOT_FOUND", kNotFound)                   \
  X(kRecordingNotFound, "RECORDING_NOT_FOUND", kNotFound)               \
  X(kCharacterNotFound, "CHARACTER_NOT_FOUND", kNotFound)               \
  X(kWatchNotFound, "WATCH_NOT_FOUND", kNotFound)                       \
  X(kNotInGraph, "NOT_IN_GRAPH", kNotFound)                             \
  X(kNothingToPreload, "NOTHING_TO_PRELOAD", kNotFound)                 \
  X(kSessionExists, "SESSION_EXISTS", kAlreadyExists)                   \
  X(kRecordingExists, "RECORDING_EXISTS", kAlreadyExists)               \
  X(kCharacterExists, "CHARACTER_EXISTS", kAlreadyExists)               \
  X(kRigInUse, "RIG_IN_USE", kFailedPrecondition)                       \
  X(kSequenceGap, "SEQUENCE_GAP", kFailedPrecondition)                  \
  X(kSequenceTooOld, "SEQUENCE_TOO_OLD", kFailedPrecondition)           \
  X(kRollbackNotEnabled, "ROLLBACK_NOT_ENABLED", kFailedPrecondition)   \
  X(kClockRunning, "CLOCK_RUNNING", kFailedPrecondition)                \
  X(kClockStopped, "CLOCK_STOPPED", kFailedPrecondition)                \
  X(kRecordingInProgress, "RECORDING_IN_PROGRESS", kFailedPrecondition) \
  X(kNotRecording, "NOT_RECORDING", kFailedPrecondition)                \
  X(kFormatTooNew, "FORMAT_TOO_NEW", kFailedPrecondition)               \
  X(kBehaviorTooNew, "BEHAVIOR_TOO_NEW", kFailedPrecondition)           \
  X(kSessionBehind, "SESSION_BEHIND", kFailedPrecondition)              \
  X(kNoStore, "NO_STORE", kFailedPrecondition)                          \
  X(kTokensNotEnabled, "TOKENS_NOT_ENABLED", kFailedPrecondition)       \
  X(kMontageNotPlaying, "MONTAGE_NOT_PLAYING", kFailedPrecondition)     \
  X(kMontageNotAllowed, "MONTAGE_NOT_ALLOWED", kFailedPrecondition)     \
  X(kStateMismatch, "STATE_MISMATCH", kFailedPrecondition)              \
  X(kStoreRefused, "STORE_REFUSED", kFailedPrecondition)                \
  X(kStoreTooNew, "STORE_TOO_NEW", kFailedPrecondition)                 \
  X(kTokenMissing, "TOKEN_MISSING", kUnauthenticated)                   \
  X(kTokenInvalid, "TOKEN_INVALID", kUnauthenticated)                   \
  X(kTokenExpired, "TOKEN_EXPIRED", kUnauthenticated)                   \
  X(kNotPermitted, "NOT_PERMITTED", kPermissionDenied)                  \
  X(kMessageTooLarge, "MESSAGE_TOO_LARGE", kResourceExhausted)          \
  X(kUploadTooLarge, "UPLOAD_TOO_LARGE", kResourceExhausted)            \
  X(kReplyTooLarge, "REPLY_TOO_LARGE", kResourceExhausted)              \
  X(kTooManyBones, "TOO_MANY_BONES", kResourceExhausted)                \
  X(kTooManyNodes, "TOO_MANY_NODES", kResourceExhausted)                \
  X(kNestedTooDeeply, "NESTED_TOO_DEEPLY", kResourceExhausted)          \
  X(kExpressionTooLong, "EXPRESSION_TOO_LONG", kResourceExhausted)      \
  X(kTooManySessions, "TOO_MANY_SESSIONS", kResourceExhausted)          \
  X(kTooManyCharacters, "TOO_MANY_CHARACTERS", kResourceExhausted)      \
  X(kTooManyCommands, "TOO_MANY_COMMANDS", kResourceExhausted)          \
  X(kTooManyQueries, "TOO_MANY_QUERIES", kResourceExhausted)            \
  X(kTooManyEvents, "TOO_MANY_EVENTS", kResourceExhausted)              \
  X(kHistoryTooLong, "HISTORY_TOO_LONG", kResourceExhausted)            \
  X(kTooManyWatchers, "TOO_MANY_WATCHERS", kResourceExhausted)          \
  X(kMemoryFull, "MEMORY_FULL", kResourceExhausted)                     \
  X(kSessionTooLarge, "SESSION_TOO_LARGE", kResourceExhausted)          \
  X(kTooManyCalls, "TOO_MANY_CALLS", kResourceExhausted)                \
  X(kQueueFull, "QUEUE_FULL", kResourceExhausted)                       \
  X(kBuffersFull, "BUFFERS_FULL", kResourceExhausted)                   \
  X(kNoThread, "NO_THREAD", kResourceExhausted)                         \
  X(kTooManySweeps, "TOO_MANY_SWEEPS", kResourceExhausted)              \
  X(kSnapshotTooLarge, "SNAPSHOT_TOO_LARGE", kResourceExhausted)        \
  X(kCheckpointTooLarge, "CHECKPOINT_TOO_LARGE", kResourceExhausted)    \
  X(kStoreFull, "STORE_FULL", kResourceExhausted)                       \
  X(kTickOutsideHistory, "TICK_OUTSIDE_HISTORY", kOutOfRange)           \
  X(kSessionTooOld, "SESSION_TOO_OLD", kOutOfRange)                     \
  X(kFileCutOff, "FILE_CUT_OFF", kDataLoss)                             \
  X(kFileDamaged, "FILE_DAMAGED", kDataLoss)                            \
  X(kRecordingFailed, "RECORDING_FAILED", kDataLoss)                    \
  X(kStepsLost, "STEPS_LOST", kDataLoss)                                \
  X(kSessionLost, "SESSION_LOST", kDataLoss)                            \
  X(kReplayDiverged, "REPLAY_DIVERGED", kDataLoss)                      \
  X(kStoreDamaged, "STORE_DAMAGED", kDataLoss)                          \
  X(kNotAttached, "NOT_ATTACHED", kAborted)                             \
  X(kSessionChanged, "SESSION_CHANGED", kAborted)                       \
  X(kLibraryChanged, "LIBRARY_CHANGED", kAborted)                       \
  X(kShuttingDown, "SHUTTING_DOWN", kUnavailable)                       \
  X(kSessionMoved, "SESSION_MOVED", kUnavailable)                       \
  X(kSessionElsewhere, "SESSION_ELSEWHERE", kUnavailable)               \
  X(kOwnerUnreachable, "OWNER_UNREACHABLE", kUnavailable)               \
  X(kServerUnreachable, "SERVER_UNREACHABLE", kUnavailable)             \
  X(kNotServing, "NOT_SERVING", kUnavailable)                           \
  X(kStoreUnavailable, "STORE_UNAVAILABLE", kUnavailable)               \
  X(kFileError, "FILE_ERROR", kUnknown)

// Those of bundles, replicas, the C API, stores, the command line and the viewer.
#define POSEWIRE_OTHER_REASONS(X)                                     \
  X(kWrongBundleVersion, "WRONG_BUNDLE_VERSION", kFailedPrecondition) \
  X(kInvalidPacket, "INVALID_PACKET", kInvalidArgument)               \
  X(kBufferTooSmall, "BUFFER_TOO_SMALL", kOutOfRange)                 \
  X(kCannotListen, "CANNOT_LISTEN", kUnavailable)                     \
  X(kContentNotFound, "CONTENT_NOT_FOUND", kNotFound)                 \
  X(kStaleEpoch, "STALE_EPOCH", kAborted)                             \
  X(kCheckpointNeeded, "CHECKPOINT_NEEDED", kFailedPrecondition)      \
  X(kUnreadableFile, "UNREADABLE_FILE", kInvalidArgument)             \
  X(kFileNotFound, "FILE_NOT_FOUND", kNotFound)                       \
  X(kInvalidAsset, "INVALID_ASSET", kInvalidArgument)                 \
  X(kCannotStartProcess, "CANNOT_START_PROCESS", kResourceExhausted)  \
  X(kInvalidFile, "INVALID_FILE", kInvalidArgument)                   \
  X(kViewerOnlyWatches, "VIEWER_ONLY_WATCHES", kPermissionDenied)     \
  X(kWrongUsage, "WRONG_USAGE", kInvalidArgument)                     \
  X(kAlreadyReported, "ALREADY_REPORTED", kUnknown)                   \
  X(kFoundDifference, "FOUND_DIFFERENCE", kUnknown)

#define POSEWIRE_REASONS(X) POSEWIRE_API_REASONS(X) POSEWIRE_OTHER_REASONS(X)

namespace posewire {

#define POSEWIRE_REASON(enumerator, text, code) enumerator,
enum class Reason : uint8_t { POSEWIRE_REASONS(POSEWIRE_REASON) };
#undef POSEWIRE_REASON

// As in `Error.reason`.
constexpr const char* ReasonText(Reason reason) {
#define POSEWIRE_REASON(enumerator, text, code) text,
  return std::array{POSEWIRE_REASONS(POSEWIRE_REASON)}[static_cast<size_t>(reason)];
#undef POSEWIRE_REASON
}

}  // namespace posewire
