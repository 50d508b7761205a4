/** Chooses mutants by the first argument. switches/mod.rs has the protocol. */
final class RinksideSwitch {
    static final String[] WORDS = System.getProperty("sun.java.command").split("rinkside:")[1].split("[: ]");
    static final boolean[] IS_ON = new boolean[MUTANTS];
    static final long[] COUNTS = new long[SITES];
    static long stepsLeft = Long.parseLong(WORDS[1]);

    static {
        for (String word : WORDS[0].split(",")) {
            if (!word.startsWith("-")) IS_ON[Integer.parseInt(word)] = true;
        }
        if (WORDS[0].equals("-2")) {
            Runtime.getRuntime().addShutdownHook(new Thread() {
                public void run() {
                    StringBuilder line = new StringBuilder("\nrinkside:");
                    for (long count : COUNTS) line.append(' ').append(count);
                    System.out.print(line);
                    System.out.flush();
                }
            });
        }
    }

    static boolean rinkside_is(int mutant) {
        return IS_ON[mutant];
    }

    static boolean rinkside_at(int site, int mutant) {
        COUNTS[site]++;
        if (--stepsLeft < 0) Runtime.getRuntime().halt(9);
        return IS_ON[mutant];
    }
}
