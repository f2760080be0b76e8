#include "core/locate/file_versions.hpp"

#include <future>

#include "core/base/parallel.hpp"
#include "core/base/paths.hpp"
#include "core/git/working_file.hpp"

namespace fixwright {

FileVersions::FileVersions(std::string root, const Repository* repository, CheckoutForm* form)
    : root_(std::move(root)), repository_(repository), form_(form) {
  if (repository_ == nullptr) return;
  auto index = std::async(std::launch::async, [&] { return IndexListing::read(*repository_); });
  head_ = repository_->head();
  committed_ = Listing::of_commit(repository_->git(), head_.commit);
  index_ = index.get();
}

std::string FileVersions::submodule_of(const std::string& path) const {
  for (auto folder = path; !folder.empty(); folder = parent_of(folder)) {
    if (const auto entry = index_.find(folder); entry && entry->mode == Mode::submodule) return folder;
  }
  return {};
}

void FileVersions::expect(const Strings& paths) {
  if (form_ != nullptr) form_->look_up(paths);
}

void FileVersions::read_ahead(const Strings& paths) {
  auto attributes = std::async(std::launch::async, [&] { expect(paths); });
  std::vector<FileText> texts(paths.size());
  for_each_index(paths.size(), [&](std::size_t i) {
    if (!disk_texts_.contains(paths[i])) texts[i] = read_working_file(root_, paths[i]);
    if (texts[i]) texts[i]->id();
  });
  for (std::size_t i = 0; i < paths.size(); ++i) disk_texts_.try_emplace(paths[i], std::move(texts[i]));
  attributes.get();
}

const FileText& FileVersions::disk_text(const std::string& path) {
  const auto known = disk_texts_.find(path);
  return known != disk_texts_.end() ? known->second : disk_texts_[path] = read_working_file(root_, path);
}

FileText FileVersions::text_of(const std::string& path, const std::optional<Entry>& entry) {
  if (!entry || !entry->is_file()) return std::nullopt;
  return form_->text_of(path, entry->id, disk_text(path));
}

const FileText& FileVersions::head_text(const std::string& path) {
  if (const auto known = head_texts_.find(path); known != head_texts_.end()) return known->second;
  auto text = repository_ == nullptr ? disk_text(path) : text_of(path, committed_.find(path));
  return head_texts_[path] = std::move(text);
}

FileText FileVersions::index_text(const std::string& path) {
  const auto entry = index_.find(path);
  return entry.value_or(Entry()).id == committed_id(path) ? head_text(path) : text_of(path, entry);
}

FileText FileVersions::text_at(const ObjectId& commit, const std::string& path) {
  if (!earlier_.contains(commit)) earlier_[commit] = Listing::of_commit(repository_->git(), commit);
  return text_of(path, earlier_[commit].find(path));
}

const PastVersions& FileVersions::past_versions() {
  if (!past_versions_)
    past_versions_ = repository_ == nullptr ? PastVersions() : read_past_versions(repository_->git());
  return *past_versions_;
}

void FileVersions::reread_index() {
  if (!index_.is_current(*repository_)) index_ = IndexListing::read(*repository_);
}

void FileVersions::advance(const ObjectId& commit, const EntryChanges& committed, const EntryChanges& staged) {
  head_.commit = commit;
  committed_.update(committed);
  index_.update(staged);
  for (const auto& change : committed) head_texts_.erase(change.first);
}

}  // namespace fixwright
