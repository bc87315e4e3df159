package dev.nimsum.cli;

import dev.nimsum.job.SparkSettings;
import java.io.IOException;
import java.net.URI;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configurator;

/** Applies conf/log4j2.properties, unless the user has a logging set-up of their own. */
final class Logging {
  private Logging() {}

  static void configure(boolean verbose) throws IOException {
    LoggerContext context = LoggerContext.getContext(false);
    String source = context.getConfiguration().getConfigurationSource().getLocation();
    if (source == null || source.matches(".*/org/apache/spark/log4j2-.*")) {
      context.setConfigLocation(URI.create(SparkSettings.confFile("log4j2.properties").toString()));
    }
    if (verbose) {
      Configurator.setRootLevel(Level.INFO);
    }
  }
}
