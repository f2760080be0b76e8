#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

// These functions find the function that a piece of code is in. They know no language, and go by indentation and by the
// usual forms of a function's first line. Where that fails, the code is simply in no function.
namespace fixwright {

struct EnclosingFunction {
  std::string_view name;  ///< Empty if no function was found.
  std::string_view rest;  ///< The text from the start of the function's first line to the end of the file.
};

/// Returns the innermost named function around `offset`. A function's first line is part of it.
EnclosingFunction enclosing_function(std::string_view text, std::size_t offset);

/// Returns the start of the first line of the class or other block that holds the function, such as "class Shop". It is
/// empty if none is found. `text` is the one that the function was found in.
std::string_view owner_of(std::string_view text, const EnclosingFunction& function);

/// Returns whether two functions with different names use mostly the same names in their code, so that one is probably
/// the other after a rename.
bool looks_renamed(const EnclosingFunction& before, const EnclosingFunction& after);

/// Returns the names and numbers in `code`, in order.
std::vector<std::string_view> code_words(std::string_view code);

/// Returns whether a trimmed line is blank, a comment or a preprocessor line. Such a line may have any indentation.
bool is_blank_or_comment(std::string_view code);

/// Returns the line around `offset` without its line end. Of a very long line, it returns only the nearby part.
std::string_view line_around(std::string_view text, std::size_t offset);

}  // namespace fixwright
