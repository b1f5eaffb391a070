"""Step four: compare linked statements with typed records. One module is one rule, and none of them knows a word."""
