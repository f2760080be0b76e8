#include "core/verify/snapshot.hpp"

namespace fixwright {

void Snapshot::check_out(Checkout& checkout) const {
  checkout.reset(head);
  checkout.stage(overlay);
}

}  // namespace fixwright
