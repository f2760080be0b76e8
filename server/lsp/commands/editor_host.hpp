#pragma once

#include <set>
#include <string>

#include "core/host/host.hpp"
#include "server/lsp/commands/buffer_editor.hpp"
#include "server/lsp/findings/editor_model.hpp"

namespace fixwright::lsp {

struct CommandContext;

/// The editor as a run sees it.
class EditorHost : public Host {
public:
  /// `progress` is a work-done token that has begun, or null.
  EditorHost(Client& client, const Scope& scope, Json progress, std::stop_token stop)
      : client_(client),

        scope_(scope),
        buffers_(client, scope.root),
        progress_(std::move(progress)),
        stop_(std::move(stop)) {}

  FileText working_text(const std::string& path, const FileText& disk) override {
    return buffers_.working_text(path, disk);
  }
  bool takes(const std::string& path, const FileChange& change) override { return buffers_.takes(path, change); }
  std::optional<Refusal> deliver(const Patch& patch) override { return buffers_.deliver(patch); }
  Strings take_back(const Patch& patch) override { return buffers_.take_back(patch); }
  Strings published(const Strings& paths) override;
  bool trusts(const Strings& commands) override {
    refused_ = !client_.allows(scope_.root, commands, true, stop_);
    return !refused_;
  }
  bool approves(const Approval& approval) override;
  bool has_person() const override { return client_.can().message_requests || client_.is_eglot(); }
  std::vector<Answer> choose(const FindingQuestions& questions) override;
  BulkQuestion::Reply confirm(const BulkQuestion& question) override;
  void warn(const std::string& text) override { client_.show(MessageType::warning, "fixwright: " + text); }
  void config_written(const Strings& notes) override;
  void show(const Progress& progress) override;

  /// Names the command that this host serves. It must be set before the engine can ask about findings.
  void serve(CommandContext& command) { command_ = &command; }
  /// In the client's diff editor, else as a file of its own. False if the client can do neither.
  bool show_diff(const std::string& title, const Patch& patch);
  /// Whether it needed consent, and nobody could be asked.
  bool lacked_consent() const { return refused_ && !has_person(); }
  /// The files whose fixes are in buffers and not yet on disk.
  const std::set<std::string>& unsaved() const { return unsaved_; }

private:
  Client& client_;

  const Scope& scope_;
  CommandContext* command_ = nullptr;
  BufferEditor buffers_;
  Json progress_;
  std::stop_token stop_;
  double shown_ = 0;
  bool refused_ = false;
  std::set<std::string> unsaved_;
};

}  // namespace fixwright::lsp
