#include "core/locate/tree_view.hpp"

#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

bool is_regular_file_in(const std::string& root, const std::string& path) {
  return file_info(join_path(root, path)).kind == FileKind::regular;
}

}  // namespace

Strings WorkTreeView::tracked_files() const {
  Strings files;
  for (const auto& [path, entry] : state_.index().entries()) {
    if (entry.is_file()) files.emplace_back(path);
  }
  return files;
}

bool WorkTreeView::is_known(const std::string& path) const {
  return state_.index().find(path) || state_.committed().find(path) || is_regular_file_in(root(), path);
}

CheckoutView::CheckoutView(const Git& checkout) : git_(checkout), root_(real_path(checkout.directory())) {}

Strings CheckoutView::tracked_files() const {
  Strings files;
  // Each row is "<mode> <id> <stage>\t<path>", and only the modes of regular files start with 100.
  for (const auto& row : nul_separated(git_.output({"ls-files", "--stage", "-z"}))) {
    if (row.starts_with("100")) files.push_back(row.substr(row.find('\t') + 1));
  }
  return files;
}

bool CheckoutView::is_known(const std::string& path) const {
  return is_regular_file_in(root_, path);
}

}  // namespace fixwright
