/** Exact answers by formula. Shares no code with the kernels that it checks. */
@Internal
@NullMarked
package dev.nimsum.exact;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
