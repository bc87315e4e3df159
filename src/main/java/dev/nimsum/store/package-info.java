/** Whole files on any Hadoop file system, JSON, stored results and the ledger. */
@Internal
@NullMarked
package dev.nimsum.store;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
