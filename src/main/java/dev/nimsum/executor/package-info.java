/** Executors and what happens to them, as plain values that need no Spark. */
@Internal
@NullMarked
package dev.nimsum.executor;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
