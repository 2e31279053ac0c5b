"""What the papers found, for comparison."""

# Meding et al. (2019), supplement Table 4 and A.8: the means of the observers' thresholds
THRESHOLDS = {"bimodal": 0.647, "super_gaussian": 1.70, "length": 19.6}
SCREENED_OUT = "7 of 17 observers were excluded."
ALGORITHMS = (
    "Bayes and the network beat observers in almost every block. ResDep is a little better than "
    "they are, and the heuristic alike."
)
NOISY_CONSISTENCY = "No significant consistency with observers on single trials."

# Huang et al. (2021), by the difference in degrees
CHANCE_UP_TO = 0.52  # of accuracy
ACCURACIES_AND_SLOPES = {
    4: "0.55 ± 0.01 and 0.96 ± 0.02, or 0.92 without those at chance.",
    8: "0.74 ± 0.01 and 0.84 ± 0.02.",
}
D_PRIMES = {4: "1.04 ± 0.09, or 3.85°.", 8: "2.40 ± 0.06, or 3.33°."}
ANOVA = "DF2 alone."
BEST_RULE = "DF2, by least squares and the residuals' ANOVA."
FALSE_ALARMS = "p(F) passed 1/2, which rules out the CC and RC rules."
CONTROL_FALSE_ALARMS = "Its five observers had 0.58 to 0.70."
TABLE_2 = ("11 (17)", "4 (4)", "26 (26)", "13 (7)")  # ratings (binary), for cases 1 to 4
