/** What is counted, and how it is cut into partitions. */
@Internal
@NullMarked
package dev.nimsum.range;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
