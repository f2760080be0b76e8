#include "server/lsp/commands/buffer_editor.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"
#include "core/tracking/alignment.hpp"

namespace fixwright::lsp {
namespace {

constexpr double confirm_seconds = 2;
constexpr double answer_seconds = 10;
constexpr int poll_ms = 5;

/// Returns whether an editor would alter the text on loading it. Editors normalise mixed line ends, and replace bytes
/// that are not UTF-8.
bool is_altered_by_editors(const Text& text) {
  return mixes_line_ends(text.view()) || !is_utf8(text.view());
}

/// Removes from `text` what an editor may alter when it loads the file `saved`, so that a buffer can be compared with
/// that file.
std::string comparable_text(std::string_view text, const Text& saved) {
  auto kept = with_lf(text);
  std::ranges::replace(kept, '\r', '\n');
  if (kept.ends_with('\n')) kept.pop_back();
  if (!is_utf8(saved.view())) std::erase_if(kept, [](unsigned char c) { return c >= 0x80; });
  return kept;
}

/// Returns whether the buffer contains the change, even if the user has since typed elsewhere in it.
bool contains_change(const FileChange& change, const Text& buffer) {
  const auto now = with_disk_bom(buffer, change.before);
  if (now == change.after || now == change.before) return now == change.after;
  const FileFix fix({}, Action::edit, change.change);
  return Alignment(fix.baseline(), now, {}, {&fix}).place(fix).kind == Placement::Kind::present;
}

/// Text edits cannot delete a file, or change its mode, its BOM or its kind of line end.
bool is_expressible_as_edits(const FileChange& change) {
  if (!change.after || is_altered_by_editors(*change.after) || change.executable) return false;
  const auto has_bom = [](const FileText& text) { return text && text->view().starts_with(byte_order_mark); };
  if (has_bom(change.before) != has_bom(change.after)) return false;
  const auto after = change.after->view();
  return !contains(after, "\n") || uses_crlf(after) == uses_crlf(change.change.base().view());
}

Json text_edits(const FileChange& file, Counting counting) {
  const auto base = file.change.base().view();
  // An LSP position cannot point into a CRLF or into a character. A change that does is sent as whole lines.
  const auto splits_character = [&](std::size_t at) {
    return at > 0 && at < base.size() && (base.substr(at - 1, 2) == "\r\n" || (base[at] & 0xC0) == 0x80);
  };
  const bool is_addressable = std::ranges::none_of(file.change.parts(), [&](const Replacement& part) {
    return splits_character(part.range.begin) || splits_character(part.range.end);
  });
  const auto change = is_addressable ? file.change : diff(file.change.base(), file.after.value(), Granularity::lines);
  const LineIndex lines(change.base(), counting);
  auto edits = Json::array();
  for (const auto& part : change.parts()) {
    edits.push_back({{"range", to_lsp(lines, part.range)},
                     {"newText", part.range.begin == 0 ? without_bom(part.text) : part.text}});
  }
  return edits;
}

}  // namespace

/// Editors delay `didChange` for a moment. If the client has `fixwright/inspect`, this asks for the buffer's real text,
/// and waits until the server's copy matches it.
BufferEditor::SyncedBuffer BufferEditor::synced_buffer(const std::string& path) {
  auto buffer = client_.buffer(join_path(root_, path));
  if (!buffer || !client_.supports("inspect")) return {buffer, std::nullopt};
  const auto inspected = client_.call("fixwright/inspect", {{"uri", buffer->uri}}, answer_seconds);
  if (!inspected || !protocol::at_path(*inspected, "/text").is_string()) return {buffer, std::nullopt};
  const auto real_text = without_bom((*inspected)["text"].get_ref<const std::string&>());
  const double deadline = steady_seconds() + confirm_seconds;
  while (steady_seconds() < deadline) {
    buffer = client_.buffer(join_path(root_, path));
    if (buffer && buffer->text.view() == real_text) break;
    sleep_ms(poll_ms);
  }
  return {buffer, protocol::at_path(*inspected, "/dirty") == true,
          protocol::at_path(*inspected, "/prefersDisk") == true};
}

FileText BufferEditor::working_text(const std::string& path, const FileText& disk) {
  states_.erase(path);
  if (!disk) return disk;
  const auto [buffer, modified, prefers_disk] = synced_buffer(path);
  if (!buffer) return disk;
  const auto text = with_disk_bom(buffer->text, disk);
  const auto saved = Text(read_file(join_path(root_, path)).value_or(""));
  const bool lossy = is_altered_by_editors(*disk);
  const bool matches_disk =
      lossy ? comparable_text(text.view(), saved) == comparable_text(saved.view(), saved) : text == saved;
  // An unmodified buffer that differs from the disk has not been reloaded yet, so the disk's text is the current one.
  const bool awaits_reload = modified == false && !matches_disk;
  const BufferState state{*buffer, modified.value_or(!matches_disk), lossy || awaits_reload, prefers_disk};
  states_[path] = state;
  return state.unreliable && !state.modified ? disk : text;
}

/// A file that does not exist yet may still be open in the editor, with text that creating the file would conflict
/// with.
void BufferEditor::require_no_unsaved_text(const std::string& path, const FileChange& creation) {
  const auto buffer = client_.buffer(join_path(root_, path));
  if (buffer && !trim(buffer->text.view()).empty() && buffer->text != creation.after)
    fail("it creates {}, which is open with other text that is not saved. Save or close it first", path);
}

bool BufferEditor::takes(const std::string& path, const FileChange& change) {
  if (!change.before) require_no_unsaved_text(path, change);
  const auto state = states_.find(path);
  if (state == states_.end() || (state->second.prefers_disk && !state->second.modified)) return false;
  const bool can_edit =
      client_.capabilities().apply_edit && !state->second.unreliable && is_expressible_as_edits(change);
  if (!can_edit && state->second.modified)
    fail("this change to {} can only be made on disk, and the file has unsaved changes. Save it first", path);
  return can_edit;
}

bool BufferEditor::send(const Patch& patch, const std::map<std::string, Buffer>& buffers) {
  Json edit;
  for (const auto& [path, file] : patch) {
    const auto& buffer = buffers.at(path);
    auto edits = text_edits(file, client_.counting());
    if (client_.capabilities().document_changes) {
      edit["documentChanges"].push_back(
          {{"textDocument", {{"uri", buffer.uri}, {"version", buffer.version}}}, {"edits", std::move(edits)}});
    } else {
      edit["changes"][buffer.uri] = std::move(edits);
    }
  }
  const auto answer =
      client_.call("workspace/applyEdit", {{"label", "fixwright"}, {"edit", std::move(edit)}}, answer_seconds);
  return answer && protocol::at_path(*answer, "/applied") == true;
}

/// Returns whether the buffer contains the change by `deadline`.
bool BufferEditor::wait_for_change(const std::string& path, const FileChange& change, double deadline) {
  const auto synced = synced_buffer(path);
  auto buffer = synced.buffer;
  // An inspected buffer is already up to date, so there is nothing to wait for.
  const bool was_inspected = synced.modified.has_value();
  std::optional<std::int64_t> checked_version;
  while (buffer) {
    if (checked_version != buffer->version && contains_change(change, buffer->text)) return true;
    checked_version = buffer->version;
    if (was_inspected || steady_seconds() > deadline) break;
    sleep_ms(poll_ms);
    buffer = client_.buffer(join_path(root_, path));
  }
  return false;
}

std::optional<std::map<std::string, Buffer>> BufferEditor::unchanged_buffers(const Patch& patch) {
  std::map<std::string, Buffer> buffers;
  for (const auto& file : patch) {
    const auto buffer = client_.buffer(join_path(root_, file.first));
    if (!buffer || buffer->text != states_.at(file.first).buffer.text) return std::nullopt;
    buffers[file.first] = *buffer;
  }
  return buffers;
}

std::optional<Refusal> BufferEditor::deliver(const Patch& patch) {
  const auto buffers = unchanged_buffers(patch);
  if (!buffers) return Refusal{Code::stale, "a file was edited while the fix was being applied. Try again"};

  // `applied: true` proves nothing, because Neovim also answers it for edits that it skipped.
  const bool accepted = send(patch, *buffers);
  const double deadline = steady_seconds() + (accepted ? confirm_seconds : 0);
  Patch arrived;
  for (const auto& [path, file] : patch) {
    if (wait_for_change(path, file, deadline)) arrived[path] = file;
  }
  if (accepted && arrived.size() == patch.size()) return std::nullopt;
  if (!accepted && arrived.empty() && !unchanged_buffers(patch))
    return Refusal{Code::stale, "a file was edited while the fix was being applied. Try again"};
  const auto not_reverted = take_back(arrived);
  return Refusal{
      Code::edit_declined,
      fmt::format("the editor {} the edit, so nothing was committed{}", accepted ? "did not confirm" : "declined",
                  not_reverted.empty() ? "" : ". It still has part of the fix in " + join(not_reverted, ", "))};
}

Strings BufferEditor::take_back(const Patch& patch) {
  Patch reverse;
  std::map<std::string, Buffer> buffers;
  for (const auto& [path, file] : patch) {
    const auto buffer = client_.buffer(join_path(root_, path));
    if (!buffer) continue;
    const auto now = with_disk_bom(buffer->text, file.before);
    const auto& fixed = file.after.value();
    if (auto change = file.change.invert(fixed).rebase(cautious_diff(fixed, now, Granularity::words), now))
      reverse[path] = FileChange::of(std::move(*change));
    buffers[path] = *buffer;
  }
  const bool accepted = !reverse.empty() && send(reverse, buffers);
  const double deadline = steady_seconds() + (accepted ? confirm_seconds : 0);
  Strings not_reverted;
  for (const auto& entry : buffers) {
    if (!reverse.contains(entry.first) || !wait_for_change(entry.first, reverse[entry.first], deadline))
      not_reverted.push_back(entry.first);
  }
  return not_reverted;
}

bool BufferEditor::save(const std::string& path, bool committed) {
  const auto& state = states_.at(path);
  // An editor would damage a file whose exact bytes it cannot hold, so only the user may save that one.
  const bool may_save = !state.modified || (committed && !state.unreliable);
  if (!may_save || !client_.supports("save")) return false;
  const auto answer = client_.call("fixwright/save", {{"uri", state.buffer.uri}}, answer_seconds);
  return answer && protocol::at_path(*answer, "/saved") == true;
}

}  // namespace fixwright::lsp
