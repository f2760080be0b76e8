#pragma once

#include "core/data/json_writer.hpp"
#include "core/model/logged_fix.hpp"

namespace fixwright {

/// Writes the fix's fields into the object that `out` has open.
inline void write_logged_fix(JsonWriter& out, const LoggedFix& fix) {
  out.field("finding_id", fix.finding_id).field("commit_hash", fix.commit);
  out.field("subject", fix.subject).field("undone", fix.undone);
}

}  // namespace fixwright
