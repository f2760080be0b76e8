#include "core/state/text_store.hpp"

#include "core/system/files.hpp"

namespace fixwright {

FileText TextStore::find(const std::string& id) {
  if (id == Text().id()) return Text();
  if (const auto found = found_.find(id); found != found_.end()) return found->second;
  FileText text;
  if (auto bytes = directory_.read("texts/" + id)) text.emplace(std::move(*bytes));
  if (text && text->id() != id) {
    directory_.set_aside("texts/" + id);
    text.reset();
  }
  if (!text && objects_ != nullptr) text = objects_->find(ObjectType::blob, id);
  if (!text || text->id() != id) return std::nullopt;

  kept_.insert(id);
  found_.emplace(id, *text);
  return text;
}

void TextStore::keep(const Text& text, const ObjectId& committed) {
  if (text.size() == 0) return;
  // An editor's scans remove the copies that they have replaced, so one that was found earlier may be gone.
  if (kept_.contains(text.id()) && (text.id() == committed || exists(directory_.path("texts/" + text.id())))) return;
  // A text that is already stored is written again, so that its new time protects it from `tidy`.
  if (text.id() != committed) directory_.write("texts/" + text.id(), text.view());
  kept_.insert(text.id());
}

}  // namespace fixwright
