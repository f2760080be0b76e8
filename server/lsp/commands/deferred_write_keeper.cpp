#include "server/lsp/commands/deferred_write_keeper.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"
#include "core/system/paths.hpp"
#include "server/lsp/commands/buffer_editor.hpp"

namespace fixwright::lsp {

void DeferredWriteKeeper::on_worker(std::function<void()> action) {
  worker_.add([this, action = std::move(action)] {
    try {
      action();
    } catch (const std::exception& error) {
      client_.show(MessageType::error,
                   fmt::format("fixwright could not write a committed fix to disk: {}", error.what()));
    }
  });
}

void DeferredWriteKeeper::add(const Scope& scope, const std::string& path) {
  deferred_.insert_or_assign(path, Debt{scope, path_below(scope.root, path).value()});
  client_.buffers().contains(path) ? changed(path) : closed(path);
}

void DeferredWriteKeeper::adopt(const Scope& scope, const Strings& paths) {
  constexpr std::chrono::seconds time_to_open_buffers(3);
  for (const auto& each : paths) {
    const auto path = join_path(scope.root, each);
    deferred_.insert_or_assign(path, Debt{scope, each});
    changed(path);
    client_.transport().after(time_to_open_buffers, [this, path] {
      if (!client_.buffers().contains(path)) closed(path);
    });
  }
}

void DeferredWriteKeeper::restore(const Debt& debt) {
  const auto change = debt.scope.engine->deferred_writes().find(debt.path);
  BufferEditor editor(client_, debt.scope.root);
  if (!change || editor.working_text(debt.path, change->before) != change->before ||
      !editor.takes(debt.path, *change) || editor.deliver({{debt.path, *change}}))
    return;
  const bool saved = editor.save(debt.path);
  if (saved) debt.scope.engine->deferred_writes().cancel(debt.path);
  client_.show(MessageType::info,
               fmt::format("The fix in {} is committed, so it was put back. {}To take it out, use fixwright's Undo.",
                           debt.path, saved ? "" : "Save the file to have it on disk too. "));
}

void DeferredWriteKeeper::changed(const std::string& path) {
  const auto debt = deferred_.find(path);
  const auto buffer = client_.buffers().find(path);
  if (debt == deferred_.end() || debt->second.restored || buffer == client_.buffers().end()) return;
  // Nearly every keystroke is told from a revert by the size alone.
  const auto text = buffer->second.text.view();
  if (const auto extra = file_info(path).size - text.size(); extra != 0 && extra != byte_order_mark.size()) return;
  if (without_bom(read_file(path).value_or("")) != text) return;
  debt->second.restored = true;
  on_worker([this, owed = debt->second] { restore(owed); });
}

void DeferredWriteKeeper::saved(const std::string& path) {
  if (const auto debt = deferred_.extract(path))
    on_worker([owed = debt.mapped()] { owed.scope.engine->deferred_writes().cancel(owed.path); });
}

void DeferredWriteKeeper::closed(const std::string& path) {
  if (const auto debt = deferred_.extract(path))
    on_worker([owed = debt.mapped()] { owed.scope.engine->deferred_writes().flush(owed.path); });
}

void DeferredWriteKeeper::review(const EditorModel& model) {
  if (std::ranges::any_of(deferred_, [&](const auto& debt) { return debt.second.scope.root == model.scope.root; }))
    on_worker([engine = model.scope.engine] { engine->deferred_writes().drop_obsolete(); });
}

void DeferredWriteKeeper::finish() {
  for (const auto& [path, debt] : deferred_) {
    const auto buffer = client_.buffers().find(path);
    on_worker([owed = debt, text = buffer == client_.buffers().end() ? FileText() : buffer->second.text] {
      const auto change = owed.scope.engine->deferred_writes().find(owed.path);
      const auto is_shown = [&](const FileText& form) { return in_checkout_form(*text, change->before) == form; };
      if (!change || !text || is_shown(change->before) || is_shown(change->after))
        owed.scope.engine->deferred_writes().flush(owed.path);
    });
  }
}

}  // namespace fixwright::lsp
