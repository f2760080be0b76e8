#pragma once

#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "core/base/strings.hpp"
#include "core/text/line_index.hpp"
#include "protocol/lsp_types.hpp"

namespace fixwright::lsp {

using protocol::Json;
using protocol::MessageType;

inline constexpr std::string_view trust_advice =
    "To allow this project's commands, run `fixwright trust` in a terminal.";

/// An open file as the editor has it. The text has no BOM, and its line ends may differ from those on disk.
struct Buffer {
  std::string uri;
  std::int64_t version = 0;
  Text text;
};

/// The server's connection to the editor. It holds the editor's capabilities and open buffers, sends messages and asks
/// questions. The members are grouped by the thread that may call them.
class Client {
public:
  explicit Client(protocol::Transport& transport) : transport_(transport), connection_(transport) {}

  // Only the event loop's thread may call these.
  protocol::Connection& connection() { return connection_; }
  protocol::Transport& transport() { return transport_; }
  /// Reads the capabilities and options from the `initialize` request.
  void initialize(const Json& initialize_params);
  /// Returns the open buffers by real path.
  const std::map<std::string, Buffer>& buffers() const { return buffers_; }
  /// These three handle `didOpen`, `didChange` and `didClose`. Each returns the file's real path, or nothing if it
  /// ignored the notification.
  std::optional<std::string> open(const Json& params);
  std::optional<std::string> change(const Json& params);
  std::optional<std::string> close(const Json& params);
  /// Returns the real path of a `file:` URI, or nothing for any other URI.
  std::optional<std::string> path_of(const std::string& uri) const;

  /// Cancels the questions that the user has not answered. Each `ask` then returns nothing.
  void withdraw_questions();

  // Any thread may call these after `initialize`.
  const protocol::ClientCapabilities& capabilities() const { return capabilities_; }
  /// Returns whether the client declared one of fixwright's protocol extensions, such as "save".
  bool supports(const std::string& extension) const {
    return protocol::at_path(capabilities_.experimental, "/fixwright/" + extension) == true;
  }

  /// Eglot needs special handling: it sends no `didChange` while it waits for a response, and it answers questions
  /// without declaring that it can.
  bool is_eglot() const { return eglot_; }
  /// Returns how the client counts lines and columns.
  Counting counting() const;
  bool is_asking_for_consent() const { return is_asking_for_consent_; }
  void notify(std::string method, Json params);
  void show(MessageType type, const std::string& message);
  void log(MessageType type, const std::string& message);

  // Only workers may call these, because they block until the event loop has answered.
  std::optional<Buffer> buffer(const std::string& path);
  /// Returns the real paths of the open files.
  Strings open_files();
  /// Sends a request and waits for its result. Returns nothing on an error, after `seconds`, or when stopped. With 0
  /// seconds there is no time limit.
  std::optional<Json> call(const std::string& method, Json params, double seconds, const std::stop_token& stop = {});
  /// Asks a question. Returns the index of the button that the user pressed, if any.
  std::optional<std::size_t> ask(MessageType type, const std::string& question, const Strings& buttons,
                                 const std::stop_token& stop);

  /// Returns whether the user allows the repository at `root` to run `commands`, and asks if necessary. Without
  /// `user_requested`, it neither asks the same question twice nor waits for another open consent question.
  bool allows(const std::string& root, const Strings& commands, bool user_requested, const std::stop_token& stop);

private:
  /// `fallback_advice` is the next step that the user sees if the editor cannot show the question.
  std::optional<std::size_t> ask(MessageType type, const std::string& question, const Strings& buttons,
                                 const std::string& fallback_advice, const std::stop_token& stop);

  protocol::Transport& transport_;
  protocol::Connection connection_;
  protocol::ClientCapabilities capabilities_;
  bool trusted_ = false;
  bool eglot_ = false;
  std::mutex questions_mutex_;
  std::stop_source questions_;  ///< Stops the open questions. `questions_mutex_` guards it.
  std::mutex consent_mutex_;    ///< Held while asking for consent. It guards `asked_`.
  std::atomic<bool> is_asking_for_consent_ = false;
  std::set<std::pair<std::string, Strings>> asked_;
  std::map<std::string, Buffer> buffers_;
  std::map<std::string, std::string> paths_;  ///< The real paths of the open files, by URI.
};

/// Returns the buffer's text with the BOM of the file on disk, if it has one. Editors leave the BOM out of a buffer.
Text with_disk_bom(const Text& buffer, const FileText& disk);

protocol::Range to_lsp(const LineIndex& lines, Range range);
Range from_lsp(const LineIndex& lines, const protocol::Range& range);

/// Returns the parameters of a `window/showMessageRequest`.
Json question_params(MessageType type, const std::string& message, const Strings& buttons);

}  // namespace fixwright::lsp
