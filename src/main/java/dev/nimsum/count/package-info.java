/** The job: split, filter, reduce, compare. */
@Internal
@NullMarked
package dev.nimsum.count;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
