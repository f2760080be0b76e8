#include "core/workspace/repo_state.hpp"

#include <future>
#include <mutex>

#include "core/base/parallel.hpp"
#include "core/git/changes/uncommitted_files.hpp"
#include "core/git/working_file.hpp"
#include "core/state/text_store.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

/// The data that does not depend on when it is read, and so is shared with the states derived from this one.
struct RepoState::Shared {
  explicit Shared(std::shared_ptr<const Workspace> opened)
      : workspace(std::move(opened)),
        objects(workspace->git ? std::make_unique<Objects>(*workspace->git) : nullptr),
        filter(workspace->git ? std::make_unique<WorktreeFilter>(*workspace->git, *objects) : nullptr),
        texts(workspace->state, objects.get()) {}

  std::shared_ptr<const Workspace> workspace;
  std::unique_ptr<Objects> objects;
  std::unique_ptr<WorktreeFilter> filter;
  TextStore texts;
  std::unordered_map<ObjectId, Listing> listings_by_commit;
  std::recursive_mutex mutex;  ///< Guards these caches, and the texts and history in each `Cache`.
};

struct RepoState::Listings {
  Head head;
  Listing committed;
  IndexListing index;
};

/// The data that one state and its copies have read so far.
struct RepoState::Cache {
  std::shared_future<Listings> listings;
  std::unordered_map<std::string, FileText> disk_texts;
  std::unordered_map<std::string, FileText> head_texts;
  std::unordered_map<std::string, FileText> index_texts;  ///< Only a state that views the index fills this.
  std::once_flag listing_started;
  std::shared_future<Strings> uncommitted_files;
  std::optional<RecentHistory> history;
  std::once_flag ledger_read;
  std::optional<Ledger> ledger;
};

RepoState::RepoState(std::shared_ptr<const Workspace> workspace)
    : RepoState(std::make_shared<Shared>(std::move(workspace))) {}

RepoState::RepoState(std::shared_ptr<Shared> shared) : shared_(std::move(shared)), cache_(std::make_shared<Cache>()) {
  cache_->listings = std::async(std::launch::async, [workspace = shared_->workspace]() -> Listings {
    if (!workspace->git) return {};
    auto index = std::async(std::launch::async, [&] { return IndexListing::read(*workspace->git); });
    auto head = workspace->git->head();
    auto staged = index.get();
    auto committed = staged.of_head(*workspace->git, head.commit);
    return {std::move(head), std::move(committed), std::move(staged)};
  });
}

RepoState::RepoState(std::shared_ptr<Shared> shared, Listings listings)
    : shared_(std::move(shared)), cache_(std::make_shared<Cache>()) {
  std::promise<Listings> known;
  known.set_value(std::move(listings));
  cache_->listings = known.get_future();
}

const Workspace& RepoState::workspace() const {
  return *shared_->workspace;
}
const Head& RepoState::head() const {
  return cache_->listings.get().head;
}
const Listing& RepoState::committed() const {
  return cache_->listings.get().committed;
}
const IndexListing& RepoState::index() const {
  return cache_->listings.get().index;
}
Objects& RepoState::objects() const {
  return *shared_->objects;
}
WorktreeFilter& RepoState::filter() const {
  return *shared_->filter;
}

const Ledger& RepoState::ledger() const {
  std::call_once(cache_->ledger_read, [&] { cache_->ledger.emplace(workspace().state); });
  return *cache_->ledger;
}

const RecentHistory& RepoState::recent_history() const {
  const std::scoped_lock lock(shared_->mutex);
  auto& history = cache_->history;
  if (!history)
    history = workspace().git ? RecentHistory::read(workspace().git->git(), head().commit) : RecentHistory();
  return *history;
}

std::string RepoState::submodule_of(const std::string& path) const {
  for (auto directory = path; !directory.empty(); directory = parent_of(directory)) {
    if (const auto entry = index().find(directory); entry && entry->mode == Mode::submodule) return directory;
  }
  return {};
}

void RepoState::prefetch_attributes(const Strings& paths) const {
  const std::scoped_lock lock(shared_->mutex);
  if (shared_->filter) shared_->filter->prefetch_attributes(paths);
}

void RepoState::read_ahead(const Strings& paths) const {
  auto attributes = std::async(std::launch::async, [&] { prefetch_attributes(paths); });
  std::vector<FileText> texts(paths.size());
  for_each_index(paths.size(), [&](std::size_t i) {
    texts[i] = read_working_file(root(), paths[i]);
    if (texts[i]) texts[i]->id();  // The text caches its hash.
  });
  attributes.get();
  const std::scoped_lock lock(shared_->mutex);
  for (std::size_t i = 0; i < paths.size(); ++i) cache_->disk_texts.try_emplace(paths[i], std::move(texts[i]));
}

void RepoState::prefetch_uncommitted_files() const {
  std::call_once(cache_->listing_started, [&] {
    cache_->uncommitted_files = std::async(std::launch::async, [workspace = shared_->workspace] {
      return workspace->git ? list_uncommitted_files(*workspace->git) : Strings();
    });
  });
}

void RepoState::reuse_uncommitted_files(const RepoState& earlier) const {
  earlier.prefetch_uncommitted_files();
  std::call_once(cache_->listing_started, [&] { cache_->uncommitted_files = earlier.cache_->uncommitted_files; });
}

const Strings& RepoState::uncommitted_files() const {
  prefetch_uncommitted_files();
  return cache_->uncommitted_files.get();
}

const FileText& RepoState::disk_text(const std::string& path) const {
  if (viewed_ == Layer::working) return working_file(path);
  if (viewed_ == Layer::head) return head_text(path);
  const std::scoped_lock lock(shared_->mutex);
  auto& texts = cache_->index_texts;
  if (const auto known = texts.find(path); known != texts.end()) return known->second;
  return texts.emplace(path, index_text(path)).first->second;
}

const FileText& RepoState::working_file(const std::string& path) const {
  const std::scoped_lock lock(shared_->mutex);
  auto& texts = cache_->disk_texts;
  const auto known = texts.find(path);
  if (known != texts.end()) return known->second;
  return texts.emplace(path, read_working_file(root(), path)).first->second;
}

FileText RepoState::text_of(const std::string& path, const std::optional<Entry>& entry) const {
  if (!entry || !entry->is_file()) return std::nullopt;
  const std::scoped_lock lock(shared_->mutex);
  return shared_->filter->text_of(path, entry->id, working_file(path));
}

const FileText& RepoState::head_text(const std::string& path) const {
  const std::scoped_lock lock(shared_->mutex);
  auto& texts = cache_->head_texts;
  if (const auto known = texts.find(path); known != texts.end()) return known->second;
  auto text = workspace().git ? text_of(path, committed().find(path)) : working_file(path);
  return texts.emplace(path, std::move(text)).first->second;
}

FileText RepoState::index_text(const std::string& path) const {
  const auto entry = index().find(path);
  return entry.value_or(Entry()).id == committed_id(path) ? head_text(path) : text_of(path, entry);
}

FileText RepoState::text_at(const ObjectId& commit, const std::string& path) const {
  if (commit == head().commit) return head_text(path);
  const std::scoped_lock lock(shared_->mutex);
  auto& listings_by_commit = shared_->listings_by_commit;
  if (!listings_by_commit.contains(commit))
    listings_by_commit[commit] = Listing::of_commit(workspace().repository().git(), commit);
  return text_of(path, listings_by_commit[commit].find(path));
}

FileText RepoState::stored_text(const std::string& id) const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->texts.find(id);
}

void RepoState::keep(const std::string& path, const Text& text) const {
  const std::scoped_lock lock(shared_->mutex);
  shared_->texts.keep(text, committed_id(path));
}

RepoState RepoState::read_again() const {
  return RepoState(shared_);
}

RepoState RepoState::viewing(Layer layer) const {
  auto view = *this;
  view.viewed_ = layer;
  return view;
}

RepoState RepoState::with_current_index() const {
  const auto& repository = workspace().repository();
  if (index().is_current(repository)) return *this;
  return {shared_, {head(), committed(), IndexListing::read(repository)}};
}

RepoState RepoState::after(const ObjectId& commit, const EntryChanges& committed, const EntryChanges& staged) const {
  return {shared_, {{commit, head().branch}, updated(this->committed(), committed), updated(index(), staged)}};
}

}  // namespace fixwright
