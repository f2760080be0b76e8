#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/model/refusal.hpp"
#include "core/text/patch.hpp"
#include "server/lsp/client.hpp"

namespace fixwright::lsp {

/// Puts changes into the editor's buffers and makes sure that they arrived. It runs on a worker.
/// Paths are from `root`, and texts are in checkout form.
class BufferEditor {
public:
  BufferEditor(Client& client, std::string root) : client_(client), root_(std::move(root)) {}

  FileText working_text(const std::string& path, const FileText& disk);
  bool takes(const std::string& path, const FileChange& change);
  std::optional<Refusal> deliver(const Patch& patch);
  Strings take_back(const Patch& patch);
  /// Only through our own clients, and only if the buffer held no unsaved typing.
  bool save(const std::string& path);

private:
  /// A buffer as it was when its working text was last asked for.
  struct Seen {
    Buffer buffer;
    bool modified;
    bool lossy;  ///< The editor cannot hold the file's bytes as they are.
  };
  std::optional<Buffer> settled_buffer(const std::string& path, std::optional<bool>& modified);
  bool send(const Patch& patch, const std::map<std::string, Buffer>& buffers);
  bool has_arrived(const std::string& path, const FileChange& change, double deadline);

  Client& client_;
  std::string root_;
  std::map<std::string, Seen> seen_;
};

}  // namespace fixwright::lsp
