/** What a check prints and stores. */
@Internal
@NullMarked
package dev.nimsum.check.record;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
