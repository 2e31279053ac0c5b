# The apparatus of Huang, Yu, Zhou & Liu (2021): a 17-inch Sony Multiscan G220.
screen: 0
size_px: [1024, 768]
width_cm: 32.8               # from the paper's 262 px for 8° at 60 cm
distance_cm: 60
refresh_hz: 100
