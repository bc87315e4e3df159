/** The filter that executors run. Never uses a formula for the answer. */
@Internal
@NullMarked
package dev.nimsum.kernel;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
