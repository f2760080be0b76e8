#include "core/plan/answers.hpp"

#include "core/config/setting.hpp"

namespace fixwright {

std::vector<Answer> read_answers(const std::string& path) {
  const auto file = Setting::load(path);
  const auto list = file.node().is_array() ? file : file["user_selections"];
  if (!list.node().present()) list.reject("is missing. It lists each finding_id with its selected_option.");
  std::vector<Answer> answers;
  for (const auto& item : list.items()) {
    const auto option = item["selected_option"].text();
    answers.push_back({std::string(trim(item["finding_id"].required_text())), option.empty() ? "skip" : option,
                       item["custom_input"].text()});
  }
  return answers;
}

}  // namespace fixwright
