#pragma once

#include <cstdint>

namespace rbar::route {

/// Keys of a seed's random streams. What one router draws therefore changes nothing that the routers share.
enum Stream : std::uint64_t { data_stream, module_stream, router_stream, batch_stream, noise_stream };

}  // namespace rbar::route
