#include "server/lsp/findings/history.hpp"

#include "core/output/fix_log_output.hpp"

namespace fixwright::lsp {

std::string history_json(const std::vector<Scope>& scopes) {
  JsonWriter out(JsonWriter::Layout::compact);
  out.open('{').key("fixes").array(scopes, [&](const Scope& scope) {
    const auto root = scope.uri_of(scope.root);
    for (const auto& fix : scope.engine->fix_log()) {
      out.object([&] {
        write_logged_fix(out, fix);
        out.field("root", root);
      });
    }
  });
  return out.close('}').finish();
}

}  // namespace fixwright::lsp
