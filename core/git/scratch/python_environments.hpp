#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/base/strings.hpp"

// An editable install (`pip install -e`) makes Python import a package straight from the user's work tree, so a check
// in a scratch checkout would test the wrong code. These functions find such installs.
namespace fixwright {

/// Returns the activated virtualenv and conda environment, and the virtualenvs that are on the PATH.
Strings python_environments();

/// The variables by which a user tells Python's tools which virtualenv to use.
inline constexpr std::array virtualenv_variables{"VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"};

/// Returns the absolute path of the virtualenv that the variable names, or an empty string if it names none.
std::string virtualenv_named_by(const char* variable);

/// Returns whether pip or a similar installer records the location of an editable install in a file of this name.
bool is_editable_install_record(std::string_view name);

/// Returns whether a file of this name may record where a virtualenv or its files are, or from where a package was
/// installed.
bool is_python_install_record(std::string_view name);

/// Returns the directories of the work tree, relative to `root`, from which `environment` imports editable installs.
Strings editable_directories(const std::string& root, const std::string& environment);

}  // namespace fixwright
