#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/locate/project.hpp"
#include "core/publish/changeset.hpp"
#include "core/publish/debts.hpp"
#include "core/publish/host.hpp"
#include "core/run/job.hpp"

namespace fixwright {

/// Fixes that are prepared and not yet published.
struct Candidate : Changeset {
  Jobs jobs;
  static constexpr std::size_t unfinished = SIZE_MAX;
  std::size_t unit = unfinished;  ///< The first unit of the schedule that it holds.
  bool needs_batch_check = false;

  /// Extends it with the candidate that was prepared on top of it.
  void absorb(Candidate next);
};

/// The repository as it will be once the candidates so far are published.
class Workbench {
public:
  Workbench(Project& project, Host& host) : project_(project), host_(host), debts_(std::in_place, project) {}

  FileText head(const std::string& path);
  /// These are empty where the layer follows HEAD, and else give its own text.
  std::optional<FileText> own_index(const std::string& path);
  std::optional<FileText> own_working(const std::string& path);
  Mode mode(const std::string& path);
  Head tip();
  bool has_changed(const std::string& path) const;

  /// Oldest first.
  std::vector<Candidate>& candidates() { return candidates_; }
  /// Removes the candidates from `first` on, and gives them as one.
  Candidate take_from(std::size_t first);

  /// What a checkout of HEAD needs on top to show the first `count` candidates. Only the results are filled in.
  Patch overlay(std::size_t count) const;
  Patch overlay() const { return overlay(candidates_.size()); }

  /// After a publication without commits: later fixes are still placed and checked on top of these.
  void keep_uncommitted(const Patch& patch);
  /// Reads the working texts again when they are next asked for.
  void forget_working();

private:
  /// The latest change to `path` in a layer, or failing that in HEAD, which the layer then follows.
  std::optional<FileText> own_text(const std::string& path, Patch Candidate::*layer,
                                   const std::function<FileText()>& published);

  Project& project_;
  Host& host_;
  std::optional<Debts> debts_;
  std::vector<Candidate> candidates_;
  Patch uncommitted_;
  std::unordered_map<std::string, FileText> working_;
};

/// Puts the results of `patch` on top of `overlay`.
void lay_over(Patch& overlay, const Patch& patch);

}  // namespace fixwright
