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
  deferred_.insert_or_assign(path, PendingWrite{scope, path_below(scope.root, path).value()});
  if (client_.buffers().contains(path)) {
    changed(path);
  } else {
    closed(path);
  }
}

void DeferredWriteKeeper::take_over(const Scope& scope, const Strings& paths) {
  constexpr std::chrono::seconds time_to_open_buffers(3);
  for (const auto& relative_path : paths) {
    const auto path = join_path(scope.root, relative_path);
    deferred_.insert_or_assign(path, PendingWrite{scope, relative_path});
    changed(path);
    client_.transport().after(time_to_open_buffers, [this, path] {
      if (!client_.buffers().contains(path)) closed(path);
    });
  }
}

void DeferredWriteKeeper::restore(const PendingWrite& write) {
  const auto change = write.scope.engine->deferred_writes().find(write.path);
  BufferEditor editor(client_, write.scope.root);
  if (!change || editor.working_text(write.path, change->before) != change->before) return;
  if (!editor.takes(write.path, *change)) return;
  const auto refusal = editor.deliver({{write.path, *change}});
  if (refusal) return;
  const bool saved = editor.save(write.path, true);
  if (saved) write.scope.engine->deferred_writes().cancel(write.path);
  client_.show(MessageType::info,
               fmt::format("The fix in {} is committed, so it was put back. {}To take it out, use fixwright's Undo.",
                           write.path, saved ? "" : "Save the file to write it to disk. "));
}

void DeferredWriteKeeper::changed(const std::string& path) {
  const auto write = deferred_.find(path);
  const auto buffer = client_.buffers().find(path);
  if (write == deferred_.end() || write->second.restored || buffer == client_.buffers().end()) return;
  // This runs at every keystroke. The sizes nearly always rule out a revert, so the file is rarely read.
  const auto text = buffer->second.text.view();
  if (const auto extra = file_info(path).size - text.size(); extra != 0 && extra != byte_order_mark.size()) return;
  if (without_bom(read_file(path).value_or("")) != text) return;
  write->second.restored = true;
  on_worker([this, pending = write->second] { restore(pending); });
}

void DeferredWriteKeeper::saved(const std::string& path) {
  if (const auto write = deferred_.extract(path))
    on_worker([pending = write.mapped()] { pending.scope.engine->deferred_writes().cancel(pending.path); });
}

void DeferredWriteKeeper::closed(const std::string& path) {
  if (const auto write = deferred_.extract(path))
    on_worker([pending = write.mapped()] { pending.scope.engine->deferred_writes().flush(pending.path); });
}

void DeferredWriteKeeper::drop_obsolete(const EditorModel& model) {
  if (std::ranges::any_of(deferred_, [&](const auto& write) { return write.second.scope.root == model.scope.root; }))
    on_worker([engine = model.scope.engine] { engine->deferred_writes().drop_obsolete(); });
}

void DeferredWriteKeeper::finish() {
  for (const auto& [path, write] : deferred_) {
    const auto buffer = client_.buffers().find(path);
    on_worker([pending = write, text = buffer == client_.buffers().end() ? FileText() : buffer->second.text] {
      const auto change = pending.scope.engine->deferred_writes().find(pending.path);
      const auto buffer_equals = [&](const FileText& form) { return with_disk_bom(*text, change->before) == form; };
      if (!change || !text || buffer_equals(change->before) || buffer_equals(change->after))
        pending.scope.engine->deferred_writes().flush(pending.path);
    });
  }
}

}  // namespace fixwright::lsp
