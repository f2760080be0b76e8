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

/// Editors normalise mixed line ends, and replace bytes that are not UTF-8.
bool is_fragile(const Text& text) {
  return mixes_line_ends(text.view()) || !is_utf8(text.view());
}

/// What survives in any editor's reading of the fragile file `saved`.
std::string skeleton(std::string_view text, const Text& saved) {
  auto kept = with_lf(text);
  std::ranges::replace(kept, '\r', '\n');
  if (kept.ends_with('\n')) kept.pop_back();
  if (!is_utf8(saved.view())) std::erase_if(kept, [](unsigned char c) { return c >= 0x80; });
  return kept;
}

/// Also when the user has typed elsewhere since.
bool holds(const FileChange& change, const Text& buffer) {
  const auto now = in_checkout_form(buffer, change.before);
  if (now == change.after || now == change.before) return now == change.after;
  const FileFix fix({}, Action::edit, change.change);
  return Alignment(fix.baseline(), now, {}, {&fix}).place(fix).kind == Placement::Kind::present;
}

Json text_edits(const FileChange& file, Counting counting) {
  const auto base = file.change.base().view();
  // A position can name neither the middle of a CRLF nor the middle of a character.
  const auto is_inside = [&](std::size_t at) {
    return at > 0 && at < base.size() && (base.substr(at - 1, 2) == "\r\n" || (base[at] & 0xC0) == 0x80);
  };
  const bool nameable = std::ranges::none_of(file.change.parts(), [&](const Replacement& part) {
    return is_inside(part.range.begin) || is_inside(part.range.end);
  });
  const auto change = nameable ? file.change : diff(file.change.base(), file.after.value(), Granularity::lines);
  const LineIndex lines(change.base(), counting);
  auto edits = Json::array();
  for (const auto& part : change.parts())
    edits.push_back({{"range", to_lsp(lines, part.range)},
                     {"newText", part.range.begin == 0 ? without_bom(part.text) : part.text}});
  return edits;
}

}  // namespace

/// Editors hold changes back for a moment. Our clients say what they have, and we wait until that has come.
std::optional<Buffer> BufferEditor::settled_buffer(const std::string& path, std::optional<bool>& modified) {
  auto buffer = client_.buffer(join_path(root_, path));
  const auto truth = buffer && client_.supports("inspect")
                         ? client_.call("fixwright/inspect", {{"uri", buffer->uri}}, answer_seconds)
                         : std::nullopt;
  if (!truth || !protocol::at_path(*truth, "/text").is_string()) return buffer;
  modified = protocol::at_path(*truth, "/dirty") == true;
  for (const double deadline = steady_seconds() + confirm_seconds; steady_seconds() < deadline; sleep_ms(poll_ms)) {
    buffer = client_.buffer(join_path(root_, path));
    if (buffer && buffer->text.view() == without_bom((*truth)["text"].get_ref<const std::string&>())) break;
  }
  return buffer;
}

FileText BufferEditor::working_text(const std::string& path, const FileText& disk) {
  seen_.erase(path);
  std::optional<bool> modified;
  const auto buffer = disk ? settled_buffer(path, modified) : std::nullopt;
  if (!buffer) return disk;
  const auto text = in_checkout_form(buffer->text, disk);
  const auto saved = Text(read_file(join_path(root_, path)).value_or(""));
  const bool lossy = is_fragile(*disk);
  const bool as_saved = lossy ? skeleton(text.view(), saved) == skeleton(saved.view(), saved) : text == saved;
  // A clean buffer that differs from the disk has not been reloaded yet. Then the disk is the truth.
  const bool lagging = modified == false && !as_saved;
  const auto& seen = seen_[path] = {*buffer, modified.value_or(!as_saved), lossy || lagging};
  return seen.lossy && !seen.modified ? disk : text;
}

bool BufferEditor::takes(const std::string& path, const FileChange& change) {
  const auto seen = seen_.find(path);
  if (const auto fresh = change.before ? std::nullopt : client_.buffer(join_path(root_, path));
      fresh && !trim(fresh->text.view()).empty() && fresh->text != change.after)
    fail("it creates {}, which is open with other text that is not saved. Save or close it first", path);
  if (seen == seen_.end()) return false;
  const auto has_bom = [](const FileText& text) { return text && text->view().starts_with(byte_order_mark); };
  const bool expressible = client_.can().apply_edit && !seen->second.lossy && change.after &&
                           !is_fragile(*change.after) && !change.executable &&
                           has_bom(change.before) == has_bom(change.after) &&
                           (!contains(change.after->view(), "\n") ||
                            uses_crlf(change.after->view()) == uses_crlf(change.change.base().view()));
  if (!expressible && seen->second.modified)
    fail("this change to {} can only be made on disk, and the file has unsaved changes. Save it first", path);
  return expressible;
}

bool BufferEditor::send(const Patch& patch, const std::map<std::string, Buffer>& buffers) {
  Json edit;
  for (const auto& [path, file] : patch) {
    const auto& buffer = buffers.at(path);
    auto edits = text_edits(file, client_.counting());
    if (client_.can().document_changes) {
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

bool BufferEditor::has_arrived(const std::string& path, const FileChange& change, double deadline) {
  std::optional<bool> modified;
  std::optional<std::int64_t> version;
  for (auto buffer = settled_buffer(path, modified); buffer; buffer = client_.buffer(join_path(root_, path))) {
    if (std::exchange(version, buffer->version) != buffer->version && holds(change, buffer->text)) return true;
    if (modified.has_value() || steady_seconds() > deadline) break;
    sleep_ms(poll_ms);
  }
  return false;
}

std::optional<Refusal> BufferEditor::deliver(const Patch& patch) {
  std::map<std::string, Buffer> buffers;
  const auto has_typing = [&] {
    return std::ranges::any_of(patch, [&](const auto& file) {
      const auto now = client_.buffer(join_path(root_, file.first));
      return !now || (buffers[file.first] = *now).text != seen_.at(file.first).buffer.text;
    });
  };
  if (has_typing()) return Refusal{Code::stale, "a file was edited meanwhile"};

  // `applied: true` proves nothing: Neovim says so for edits that it skipped.
  const bool accepted = send(patch, buffers);
  const double deadline = steady_seconds() + (accepted ? confirm_seconds : 0);
  Patch arrived;
  for (const auto& [path, file] : patch) {
    if (has_arrived(path, file, deadline)) arrived[path] = file;
  }
  if (accepted && arrived.size() == patch.size()) return std::nullopt;
  if (!accepted && arrived.empty() && has_typing()) return Refusal{Code::stale, "a file was edited meanwhile"};
  const auto left = take_back(arrived);
  return Refusal{
      Code::edit_declined,
      fmt::format("the editor {} the edit, so nothing was committed{}", accepted ? "did not confirm" : "declined",
                  left.empty() ? "" : ". It still has part of the fix in " + join(left, ", "))};
}

Strings BufferEditor::take_back(const Patch& patch) {
  Patch back;
  std::map<std::string, Buffer> buffers;
  for (const auto& [path, file] : patch) {
    const auto buffer = client_.buffer(join_path(root_, path));
    if (!buffer) continue;
    const auto now = in_checkout_form(buffer->text, file.before);
    const auto& fixed = file.after.value();
    if (auto change = file.change.invert(fixed).rebase(cautious_diff(fixed, now, Granularity::words), now))
      back[path] = FileChange::of(std::move(*change));
    buffers[path] = *buffer;
  }
  const bool accepted = !back.empty() && send(back, buffers);
  const double deadline = steady_seconds() + (accepted ? confirm_seconds : 0);
  Strings left;
  for (const auto& entry : buffers) {
    if (!back.contains(entry.first) || !has_arrived(entry.first, back[entry.first], deadline))
      left.push_back(entry.first);
  }
  return left;
}

bool BufferEditor::save(const std::string& path) {
  const auto& seen = seen_.at(path);
  if (seen.modified || !client_.supports("save")) return false;
  const auto answer = client_.call("fixwright/save", {{"uri", seen.buffer.uri}}, answer_seconds);
  return answer && protocol::at_path(*answer, "/saved") == true;
}

}  // namespace fixwright::lsp
