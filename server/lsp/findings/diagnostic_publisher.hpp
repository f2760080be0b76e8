#pragma once

#include <map>
#include <set>
#include <string>

#include "server/lsp/client.hpp"
#include "server/lsp/findings/editor_model.hpp"

namespace fixwright::lsp {

/// Sends `textDocument/publishDiagnostics`, and remembers what it sent, so that unchanged diagnostics are not sent
/// again. Only the event loop's thread may call it.
class DiagnosticPublisher {
public:
  explicit DiagnosticPublisher(Client& client) : client_(client) {}

  /// Publishes the diagnostics of the file at the absolute `path`, with positions in its buffer if it is open.
  /// `model` is the one that has the file, or null to clear the file's diagnostics.
  void publish(const std::string& path, const EditorModel* model);
  /// Returns the files for which the client has diagnostics.
  std::set<std::string> paths() const;

private:
  struct Published {
    std::string uri;
    std::uint64_t fingerprint = 0;
  };

  void send(const std::string& uri, std::string_view diagnostics);

  Client& client_;
  std::map<std::string, Published> published_;
};

}  // namespace fixwright::lsp
