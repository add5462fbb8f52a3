# To accept a loss for the billing team, paste the block from the pull request's comment here, and give a reason.
