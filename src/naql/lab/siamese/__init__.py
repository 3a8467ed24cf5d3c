"""Judging whether two sentences in different languages say the same: SiaCNN-BiLSTM and its variants."""
