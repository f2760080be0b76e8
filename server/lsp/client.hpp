#pragma once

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

/// An open file, as the editor has it: without a BOM, and perhaps with other line ends than the disk.
struct Buffer {
  std::string uri;
  std::int64_t version = 0;
  Text text;
};

/// The editor: what it can do, what it has open, and the ways to speak to it.
class Client {
public:
  explicit Client(protocol::Transport& transport) : transport_(transport), connection_(transport) {}

  // For the loop's thread.
  protocol::Connection& connection() { return connection_; }
  protocol::Transport& transport() { return transport_; }
  void introduce(const Json& initialize_params);
  /// By real path.
  const std::map<std::string, Buffer>& buffers() const { return buffers_; }
  /// These give the file's real path, or nothing for what is no file.
  std::optional<std::string> open(const Json& params);
  std::optional<std::string> change(const Json& params);
  std::optional<std::string> close(const Json& params);
  std::optional<std::string> path_of(const std::string& uri) const;

  /// Each open question counts as closed.
  void withdraw_questions();

  // For any thread, once the client is introduced.
  const protocol::ClientCapabilities& can() const { return capabilities_; }
  /// One of our own extensions.
  bool supports(const std::string& extension) const {
    return protocol::at_path(capabilities_.experimental, "/fixwright/" + extension) == true;
  }

  /// Eglot sends no `didChange` while it waits for an answer, and answers questions without declaring that it can.
  bool is_eglot() const { return eglot_; }
  Counting counting() const;
  void notify(std::string method, Json params);
  void show(MessageType type, const std::string& message);
  void log(MessageType type, const std::string& message);

  // For workers only, since these wait for the loop.
  std::optional<Buffer> buffer(const std::string& path);
  /// Empty on an error, after `seconds`, or when stopped. 0 seconds is no limit.
  std::optional<Json> call(const std::string& method, Json params, double seconds, const std::stop_token& stop = {});
  /// The index of the button pressed, if any.
  std::optional<std::size_t> ask(MessageType type, const std::string& question, const Strings& buttons,
                                 const std::stop_token& stop);

  /// Whether the user lets the `commands` of `root` run. Without `insisting`, one refusal is not asked about again.
  bool allows(const std::string& root, const Strings& commands, bool insisting, const std::stop_token& stop);

private:
  /// `otherwise` is the next step in an editor that cannot ask.
  std::optional<std::size_t> ask(MessageType type, const std::string& question, const Strings& buttons,
                                 const std::string& otherwise, const std::stop_token& stop);

  protocol::Transport& transport_;
  protocol::Connection connection_;
  protocol::ClientCapabilities capabilities_;
  bool trusted_ = false;
  bool eglot_ = false;
  std::mutex asking_;
  std::stop_source questions_;  ///< Of those that are open.
  std::mutex consenting_;
  std::set<std::pair<std::string, Strings>> refused_;
  std::map<std::string, Buffer> buffers_;
  std::map<std::string, std::string> paths_;  ///< Of open files, by URI.
};

/// The buffer's text behind the disk's BOM, which editors do not show.
Text in_checkout_form(const Text& buffer, const FileText& disk);

protocol::Range to_lsp(const LineIndex& lines, Range range);
Range from_lsp(const LineIndex& lines, const protocol::Range& range);

/// The parameters of `window/showMessageRequest`.
Json question_of(MessageType type, const std::string& message, const Strings& buttons);

}  // namespace fixwright::lsp
