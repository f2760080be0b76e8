#pragma once

#include <string>
#include <string_view>

// Names the function that a finding is in, in a form that a dismissal can store.
namespace fixwright {

/// The scope of code that is in no function.
inline constexpr std::string_view file_scope = "-";

/// Returns the name of the function around `offset`, or `file_scope`. A method's name is followed by a colon and a
/// digest of its class, as in "total:3fa1c2".
std::string scope_at(std::string_view text, std::size_t offset);

/// Returns whether the text has the function that `scope` names.
bool has_function(std::string_view text, std::string_view scope);

/// Returns a digest of the two non-blank lines above and below `offset`, as far as they are in its function. The
/// function's name is left out, so that a rename keeps the digest.
std::string surroundings_at(std::string_view text, std::size_t offset);

}  // namespace fixwright
