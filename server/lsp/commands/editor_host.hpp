#pragma once

#include <set>
#include <string>

#include "core/host/host.hpp"
#include "server/lsp/commands/buffer_editor.hpp"
#include "server/lsp/findings/editor_model.hpp"

namespace fixwright::lsp {

struct CommandContext;

/// Connects a run to the editor: the run reads and edits buffers, asks questions and reports progress through this
/// host.
class EditorHost : public Host {
public:
  /// `progress` is the token of a work-done progress that has already begun, or null to report no progress.
  EditorHost(Client& client, const Scope& scope, Json progress, std::stop_token stop)
      : client_(client),
        scope_(scope),
        buffers_(client, scope.root),
        progress_(std::move(progress)),
        stop_(std::move(stop)) {}

  FileText working_text(const std::string& path, const FileText& disk) override {
    return buffers_.working_text(path, disk);
  }
  Strings open_files() override;
  bool takes(const std::string& path, const FileChange& change) override { return buffers_.takes(path, change); }
  std::optional<Refusal> deliver(const Patch& patch) override;
  Strings take_back(const Patch& patch) override;
  Strings published(const Strings& paths, bool committed) override;
  bool trusts(const Strings& commands) override {
    consent_refused_ = !client_.allows(scope_.root, commands, true, stop_);
    return !consent_refused_;
  }
  bool approves(const Approval& approval) override;
  bool left_unanswered() const override { return left_unanswered_; }
  bool has_person() const override { return client_.capabilities().message_requests || client_.is_eglot(); }
  std::vector<Answer> choose(const FindingQuestions& questions) override;
  BulkQuestion::Reply confirm(const BulkQuestion& question) override;
  void warn(const std::string& text) override { client_.show(MessageType::warning, "fixwright: " + text); }
  void config_written(const Strings& notes) override;
  void show(const Progress& progress) override;

  /// Names the command that this host serves. It must be set before the engine can ask about findings.
  void serve(CommandContext& command) { command_ = &command; }
  /// Shows the patch in the client's diff editor, or else opens it as a file. Returns false if neither works.
  bool show_diff(const std::string& title, const Patch& patch);
  /// Returns whether the run needed consent that this client cannot ask for.
  bool could_not_ask_consent() const { return consent_refused_ && !has_person(); }
  /// Returns the files whose buffers have been edited and not saved. Those of fixes in place are among them.
  const std::set<std::string>& edited() const { return edited_; }
  /// Returns the files whose writes to disk are deferred, because their buffers could not be saved.
  const std::set<std::string>& unsaved() const { return unsaved_; }

private:
  Client& client_;
  const Scope& scope_;
  CommandContext* command_ = nullptr;
  BufferEditor buffers_;
  Json progress_;
  std::stop_token stop_;
  double last_progress_time_ = 0;
  bool consent_refused_ = false;
  bool left_unanswered_ = false;
  std::set<std::string> edited_;
  std::set<std::string> unsaved_;
};

}  // namespace fixwright::lsp
