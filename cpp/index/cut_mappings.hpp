// Surviving a copy that is made over mapped files.
#pragma once

namespace boun_ti::index {

// `cp` empties a file before it fills it, and a read of the mapping meanwhile raises SIGBUS. From this call on, such a
// read waits for its page, and after `seconds` the process exits with a message. It sets a signal handler, so it is for
// programs and not for libraries. Windows needs none: it does not let a mapped file be cut.
void wait_for_cut_mappings(int seconds);

}  // namespace boun_ti::index
