#include "core/verify/checkouts.hpp"

#include "core/config/command_directory.hpp"
#include "core/git/scratch/cache_slots.hpp"
#include "core/git/scratch/shared_copy.hpp"
#include "core/git/scratch/sharing.hpp"

namespace fixwright {
namespace {

// A slot selects a checkout's directory, which is kept between runs.
constexpr std::size_t driver_slot = 0;
constexpr std::size_t first_fixer_slot = 1;
constexpr std::size_t first_worker_slot = 101;

Verdict run_query(const Query& query, Checkout& checkout, const Workspace& workspace) {
  if (const auto* check = std::get_if<const Check*>(&query.command))
    return verify(**check, query.files, query.tree, checkout, workspace);
  return rescan(*std::get<const Source*>(query.command), query.files, query.tree, checkout, workspace);
}

}  // namespace

Checkouts::Checkouts(const Workspace& workspace, AskConsent ask, ShowActivity show, std::stop_token stop)
    : workspace_(workspace), ask_(std::move(ask)), show_(std::move(show)), stop_(std::move(stop)) {}

Result<Checkout*> Checkouts::for_checks() {
  return in_slot(driver_slot);
}

Result<Checkout*> Checkouts::for_fixer(std::size_t number) {
  return in_slot(first_fixer_slot + number);
}

void Checkouts::restore_shared() {
  // A cancelled run starts no more commands, and the next run updates the copy anyway.
  if (!shared_ || shared_->all().empty() || stop_.stop_requested()) return;
  SharedCopy(workspace_.repository()).update(shared_->all(), show_, stop_);
  for (auto& [slot, checkout] : checkouts_) checkout.share_again();
}

Verify Checkouts::verifier() {
  return [this](const Check& check, const Strings& files, const Snapshot& tree) {
    const auto checkout = for_checks();
    return checkout ? verify(check, files, tree, **checkout, workspace_) : Verdict{checkout.refusal(), false};
  };
}

Workers::Answer Checkouts::driver_answerer() {
  return [this](const Query& query, const std::stop_token& /*stop*/) {
    const auto checkout = for_checks();
    return checkout ? run_query(query, **checkout, workspace_) : Verdict{checkout.refusal(), false};
  };
}

Workers::Answer Checkouts::worker_answerer(std::size_t worker) {
  const auto checkout = in_slot(first_worker_slot + worker);
  if (!checkout) return {};
  return [this, &worker_checkout = **checkout](const Query& query, const std::stop_token& stop) {
    worker_checkout.stop_commands_with(stop);
    return run_query(query, worker_checkout, workspace_);
  };
}

Result<Checkout*> Checkouts::in_slot(std::size_t slot) {
  const auto& consent = ask_();
  if (!consent) return consent.refusal();
  const auto& config = workspace_.config;
  if (!shared_) {
    remove_unused_cache_slots();
    auto shared = SharedFiles::find(workspace_.repository(), config, workspace_.warn);
    SharedCopy(workspace_.repository()).update(shared.all(), show_, stop_);
    shared_ = std::move(shared);
  }
  const auto entry = checkouts_
                         .try_emplace(slot, *consent, workspace_.repository(), slot, *shared_, config.setup, stop_,
                                      project_directories(config))
                         .first;
  return &entry->second;
}

}  // namespace fixwright
