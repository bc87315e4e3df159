/** Whole files on any Hadoop file system, and the JSON in them. */
@Internal
@NullMarked
package dev.nimsum.storage;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
