#include "core/workspace/repo_state.hpp"

#include <future>
#include <mutex>

#include "core/base/parallel.hpp"
#include "core/git/working_file.hpp"
#include "core/state/text_store.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

/// What holds at any moment, and so is shared with later states.
struct RepoState::Stores {
  explicit Stores(std::shared_ptr<const Workspace> opened)
      : workspace(std::move(opened)),
        objects(workspace->git ? std::make_unique<Objects>(*workspace->git) : nullptr),
        form(workspace->git ? std::make_unique<WorktreeFilter>(*workspace->git, *objects) : nullptr),
        texts(workspace->state, objects.get()) {}

  std::shared_ptr<const Workspace> workspace;
  std::unique_ptr<Objects> objects;
  std::unique_ptr<WorktreeFilter> form;
  TextStore texts;
  std::unordered_map<ObjectId, Listing> earlier;
  std::recursive_mutex mutex;  ///< For these caches, and those of each moment.
};

struct RepoState::Listings {
  Head head;
  Listing committed;
  IndexListing index;
};

struct RepoState::Moment {
  std::shared_future<Listings> listings;
  std::unordered_map<std::string, FileText> disk_texts;
  std::unordered_map<std::string, FileText> head_texts;
  std::optional<RecentHistory> past;
  std::once_flag ledger_read;
  std::optional<Ledger> ledger;
};

RepoState::RepoState(std::shared_ptr<const Workspace> workspace)
    : RepoState(std::make_shared<Stores>(std::move(workspace))) {}

RepoState::RepoState(std::shared_ptr<Stores> stores) : stores_(std::move(stores)), moment_(std::make_shared<Moment>()) {
  moment_->listings = std::async(std::launch::async, [workspace = stores_->workspace]() -> Listings {
    if (!workspace->git) return {};
    auto index = std::async(std::launch::async, [&] { return IndexListing::read(*workspace->git); });
    auto head = workspace->git->head();
    auto staged = index.get();
    auto committed = staged.of_head(*workspace->git, head.commit);
    return {std::move(head), std::move(committed), std::move(staged)};
  });
}

RepoState::RepoState(std::shared_ptr<Stores> stores, Listings listings)
    : stores_(std::move(stores)), moment_(std::make_shared<Moment>()) {
  std::promise<Listings> known;
  known.set_value(std::move(listings));
  moment_->listings = known.get_future();
}

const Workspace& RepoState::workspace() const {
  return *stores_->workspace;
}
const Head& RepoState::head() const {
  return moment_->listings.get().head;
}
const Listing& RepoState::committed() const {
  return moment_->listings.get().committed;
}
const IndexListing& RepoState::index() const {
  return moment_->listings.get().index;
}
Objects& RepoState::objects() const {
  return *stores_->objects;
}
WorktreeFilter& RepoState::filter() const {
  return *stores_->form;
}

const Ledger& RepoState::ledger() const {
  std::call_once(moment_->ledger_read, [&] { moment_->ledger.emplace(workspace().state); });
  return *moment_->ledger;
}

const RecentHistory& RepoState::recent_history() const {
  const std::scoped_lock lock(stores_->mutex);
  auto& past = moment_->past;
  if (!past) past = workspace().git ? RecentHistory::read(workspace().git->git(), head().commit) : RecentHistory();
  return *past;
}

std::string RepoState::submodule_of(const std::string& path) const {
  for (auto directory = path; !directory.empty(); directory = parent_of(directory)) {
    if (const auto entry = index().find(directory); entry && entry->mode == Mode::submodule) return directory;
  }
  return {};
}

void RepoState::expect(const Strings& paths) const {
  const std::scoped_lock lock(stores_->mutex);
  if (stores_->form) stores_->form->look_up(paths);
}

void RepoState::read_ahead(const Strings& paths) const {
  auto attributes = std::async(std::launch::async, [&] { expect(paths); });
  std::vector<FileText> texts(paths.size());
  for_each_index(paths.size(), [&](std::size_t i) {
    texts[i] = read_working_file(root(), paths[i]);
    if (texts[i]) texts[i]->id();
  });
  attributes.get();
  const std::scoped_lock lock(stores_->mutex);
  for (std::size_t i = 0; i < paths.size(); ++i) moment_->disk_texts.try_emplace(paths[i], std::move(texts[i]));
}

const FileText& RepoState::disk_text(const std::string& path) const {
  const std::scoped_lock lock(stores_->mutex);
  auto& texts = moment_->disk_texts;
  const auto known = texts.find(path);
  return known != texts.end() ? known->second : texts[path] = read_working_file(root(), path);
}

FileText RepoState::text_of(const std::string& path, const std::optional<Entry>& entry) const {
  if (!entry || !entry->is_file()) return std::nullopt;
  const std::scoped_lock lock(stores_->mutex);
  return stores_->form->text_of(path, entry->id, disk_text(path));
}

const FileText& RepoState::head_text(const std::string& path) const {
  const std::scoped_lock lock(stores_->mutex);
  auto& texts = moment_->head_texts;
  if (const auto known = texts.find(path); known != texts.end()) return known->second;
  auto text = workspace().git ? text_of(path, committed().find(path)) : disk_text(path);
  return texts[path] = std::move(text);
}

FileText RepoState::index_text(const std::string& path) const {
  const auto entry = index().find(path);
  return entry.value_or(Entry()).id == committed_id(path) ? head_text(path) : text_of(path, entry);
}

FileText RepoState::text_at(const ObjectId& commit, const std::string& path) const {
  const std::scoped_lock lock(stores_->mutex);
  auto& earlier = stores_->earlier;
  if (!earlier.contains(commit)) earlier[commit] = Listing::of_commit(workspace().repository().git(), commit);
  return text_of(path, earlier[commit].find(path));
}

FileText RepoState::kept_text(const std::string& id) const {
  const std::scoped_lock lock(stores_->mutex);
  return stores_->texts.find(id);
}

void RepoState::keep(const std::string& path, const Text& text) const {
  const std::scoped_lock lock(stores_->mutex);
  stores_->texts.keep(text, committed_id(path));
}

RepoState RepoState::read_again() const {
  return RepoState(stores_);
}

RepoState RepoState::with_index_now() const {
  const auto& repository = workspace().repository();
  if (index().is_current(repository)) return *this;
  return {stores_, {head(), committed(), IndexListing::read(repository)}};
}

RepoState RepoState::after(const ObjectId& commit, const EntryChanges& committed, const EntryChanges& staged) const {
  return {stores_, {{commit, head().branch}, updated(this->committed(), committed), updated(index(), staged)}};
}

}  // namespace fixwright
