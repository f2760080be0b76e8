#include "core/model/file_fix.hpp"

#include "core/base/digest.hpp"

namespace fixwright {

FileFix::FileFix(InternedString path, Action action, Change change, std::optional<bool> executable)
    : path_(path), action_(action), executable_(executable), change_(std::move(change)) {
  Digest digest;
  digest.add(path_).add(static_cast<std::uint64_t>(action_)).add(baseline().id());
  for (const auto& part : change_.parts()) digest.add(part.range.begin).add(part.range.end).add(part.text);
  digest_ = digest.value();
}

FileFix FileFix::of(InternedString path, const FileChange& file) {
  auto action = file.before ? Action::edit : Action::create;
  if (!file.after) action = Action::remove;
  return {path, action, file.change, file.executable};
}

FileChange FileFix::on_baseline() const {
  auto file = FileChange::of(change_);
  if (action_ == Action::create) file.before.reset();
  if (action_ == Action::remove) file.after.reset();
  file.executable = executable_;
  return file;
}

Fix fix_of(const Patch& patch) {
  Fix fix;
  for (const auto& [path, file] : patch) fix.push_back(FileFix::of(path, file));
  return fix;
}

std::uint64_t digest_of(const Fix& fix) {
  std::uint64_t sum = 0;
  for (const auto& file_fix : fix) {
    sum += file_fix.digest();
    if (const auto executable = file_fix.executable()) sum += *executable ? 2U : 1U;
  }
  return sum;
}

}  // namespace fixwright
