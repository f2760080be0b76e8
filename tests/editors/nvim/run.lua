-- Tests the plugin and the server in a real Neovim, a new one for each scenario:
--   FIXWRIGHT=build/bin/fixwright nvim --clean --headless -l tests/editors/nvim/run.lua [PART OF A NAME]
local script = vim.fs.abspath(arg[0])
package.path = vim.fs.dirname(script) .. '/?.lua;' .. package.path
for _, file in ipairs(vim.fn.readdir(vim.fs.dirname(script) .. '/scenarios')) do
  require('scenarios.' .. vim.fn.fnamemodify(file, ':r'))
end
local scenarios = require('registry').scenarios

if arg[1] == '--scenario' then
  local scenario = scenarios[tonumber(arg[2])]
  require('project').create(scenario.example, scenario.files or {})
  scenario.run()
  return
end

local server = vim.fs.abspath(assert(vim.env.FIXWRIGHT, 'FIXWRIGHT must name the server'))

---@param index integer
---@return vim.SystemCompleted
local function run_in_new_neovim(index)
  local home = vim.fn.tempname()
  vim.fn.mkdir(home .. '/shop', 'p')
  return vim
    .system({ vim.v.progpath, '--clean', '--headless', '-l', script, '--scenario', tostring(index) }, {
      cwd = home .. '/shop',
      clear_env = true,
      env = { PATH = vim.env.PATH, HOME = home, FIXWRIGHT = server, GIT_CONFIG_NOSYSTEM = '1' },
    })
    :wait(120000)
end

local ran, failed = 0, 0
for index, scenario in ipairs(scenarios) do
  if scenario.name:find(arg[1] or '', 1, true) then
    local result = run_in_new_neovim(index)
    local passed = result.code == 0 and result.signal == 0
    ran, failed = ran + 1, failed + (passed and 0 or 1)
    io.stdout:write(passed and 'ok    ' or 'FAIL  ', scenario.name, '\n', passed and '' or result.stderr .. '\n')
    io.stdout:flush()
  end
end
vim.cmd.cquit({ count = (ran == 0 or failed > 0) and 1 or 0 })
