package dev.nimsum.command;

import dev.nimsum.store.Json;
import dev.nimsum.store.Result;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What {@code verify} and {@code report} must know of one kind of stored result.
 *
 * @param text writes it for the terminal
 * @param report starts a report on results of this kind; null if there is none
 */
public record ResultKind<R extends Result>(
    Json.Binder<R> reader,
    Function<R, String> text,
    @Nullable Function<ReportOptions, Report<R>> report) {}
